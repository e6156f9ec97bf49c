package hostmem

import "unsafe"

//go:noescape
func prefetchOne(p unsafe.Pointer)

//go:noescape
func prefetch(p unsafe.Pointer, offset, stride, count uint)
