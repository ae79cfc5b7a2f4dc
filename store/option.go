package store

import "log/slog"

// An Option configures how a database is opened.
type Option func(*options)

type options struct {
	secretKey string
	keyFolder string
	log       *slog.Logger
	dropIndex func() error
}

func gather(list []Option) options {
	o := options{log: slog.New(slog.DiscardHandler), dropIndex: func() error { return nil }}
	for _, set := range list {
		set(&o)
	}
	return o
}

// WithSecretKey gives the key that seals the sources' secrets, in place of the KeyFile. An empty one is none.
func WithSecretKey(key string) Option { return func(o *options) { o.secretKey = key } }

// WithKeyFolder names the data folder whose KeyFile still seals a PostgreSQL database's secrets after Move.
func WithKeyFolder(dir string) Option { return func(o *options) { o.keyFolder = dir } }

// WithLog sets the logger for upgrades.
func WithLog(log *slog.Logger) Option { return func(o *options) { o.log = log } }

// WithIndexRemover sets the function that removes the index's files after an upgrade has redacted the reports again.
func WithIndexRemover(remove func() error) Option { return func(o *options) { o.dropIndex = remove } }
