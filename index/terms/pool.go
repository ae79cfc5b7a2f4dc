package terms

// Pool keeps a few idle splitters, which remember the words of earlier texts. Unlike a
// sync.Pool, it keeps them across garbage collections.
type Pool struct{ idle chan *Splitter }

// NewPool returns an empty pool.
func NewPool() Pool { return Pool{make(chan *Splitter, 2)} }

// Get returns an idle splitter, or a new one.
func (p Pool) Get() *Splitter {
	select {
	case splitter := <-p.idle:
		return splitter
	default:
		return new(Splitter)
	}
}

// Put takes back a splitter that is no longer used.
func (p Pool) Put(splitter *Splitter) {
	splitter.Trim()
	select {
	case p.idle <- splitter:
	default:
	}
}
