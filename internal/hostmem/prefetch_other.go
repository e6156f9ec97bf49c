//go:build !amd64

package hostmem

import "unsafe"

func prefetchOne(unsafe.Pointer)                  {}
func prefetchTwo(_, _ unsafe.Pointer)             {}
func prefetchPairs(_, _ unsafe.Pointer)           {}
func prefetch(_ unsafe.Pointer, _, _, _ uint)     {}
func prefetchRows(unsafe.Pointer, uintptr, *Rows) {}
