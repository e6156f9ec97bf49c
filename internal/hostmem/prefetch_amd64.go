package hostmem

import "unsafe"

// PrefetchEvery is Prefetch for count lines, at least one, that are stride bytes apart.
//
//go:noescape
func PrefetchEvery(first unsafe.Pointer, stride, count uint)
