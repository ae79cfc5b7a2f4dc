package store

import "log/slog"

// An Option says more about how to open a database.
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

// WithKeyFolder names the data folder whose KeyFile may have come to PostgreSQL with Move.
func WithKeyFolder(dir string) Option { return func(o *options) { o.keyFolder = dir } }

// WithLog says where to tell of an upgrade.
func WithLog(log *slog.Logger) Option { return func(o *options) { o.log = log } }

// WithIndexRemover gives what removes an index's files when an upgrade has redacted the reports again.
func WithIndexRemover(remove func() error) Option { return func(o *options) { o.dropIndex = remove } }
