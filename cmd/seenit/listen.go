package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strconv"
	"sync"
	"time"
)

// open returns the public listener and, last, one that local commands can reach by plain HTTP.
// On a loopback address without TLS, one listener serves as both.
func (s *serveSettings) open(ctx context.Context) ([]net.Listener, error) {
	public, err := new(net.ListenConfig).Listen(ctx, "tcp", s.listen)
	if err != nil {
		return nil, fmt.Errorf("%w (--listen picks another address)", err)
	}
	if s.certificate.certFile != "" {
		public = tls.NewListener(public, &tls.Config{GetCertificate: s.certificate.get, NextProtos: []string{"h2", "http/1.1"}})
	} else if public.Addr().(*net.TCPAddr).IP.IsLoopback() {
		return []net.Listener{public}, nil
	}
	private, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, errors.Join(err, public.Close())
	}
	return []net.Listener{public, private}, nil
}

// site returns the address at which users reach a listener.
func (s *serveSettings) site(public net.Listener) string {
	if s.web.BaseURL != nil {
		return s.web.BaseURL.String()
	}
	scheme, address := "http://", public.Addr().(*net.TCPAddr)
	if s.certificate.certFile != "" {
		scheme = "https://"
	}
	if address.IP.IsUnspecified() {
		return scheme + net.JoinHostPort(hostName(), strconv.Itoa(address.Port))
	}
	return scheme + address.String()
}

func hostName() string {
	name, _ := os.Hostname() // it is empty on a failure
	return cmp.Or(name, "localhost")
}

// certificate is read again when its files change, so that a renewal needs no restart.
type certificate struct {
	certFile, keyFile string
	log               *slog.Logger

	mu       sync.Mutex
	loaded   *tls.Certificate
	modified [2]time.Time
}

func (c *certificate) check(log *slog.Logger) error {
	if (c.certFile == "") != (c.keyFile == "") {
		return errors.New("HTTPS takes both --tls-cert and --tls-key")
	}
	c.log = log
	if c.certFile == "" {
		return nil
	}
	return c.load()
}

func (c *certificate) load() error {
	var modified [2]time.Time
	for i, path := range []string{c.certFile, c.keyFile} {
		if info, err := os.Stat(path); err == nil {
			modified[i] = info.ModTime()
		}
	}
	if c.loaded != nil && modified == c.modified {
		return nil
	}
	c.modified = modified
	pair, err := tls.LoadX509KeyPair(c.certFile, c.keyFile)
	if err != nil {
		return fmt.Errorf("read the certificate: %w", err)
	}
	c.loaded = &pair
	return nil
}

func (c *certificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.load(); err != nil {
		c.log.Warn("the old certificate stays in use", "error", err)
	}
	return c.loaded, nil
}
