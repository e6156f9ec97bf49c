package cache

// prefetch asks the host to start loading count groups, stride groups apart. It never faults.
//
//go:noescape
func prefetch(first *group, stride, count uint)
