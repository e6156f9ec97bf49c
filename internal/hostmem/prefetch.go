package hostmem

import "unsafe"

// LineBytes is the size of a line of the host's cache.
const LineBytes = 64

// Prefetch asks the host to start loading the line at p. No prefetch ever faults.
func Prefetch[T any](p *T) { PrefetchEvery(unsafe.Pointer(p), 0, 1) }

// PrefetchLines is Prefetch for count lines in a row.
func PrefetchLines[T any](p *T, count uint) { PrefetchEvery(unsafe.Pointer(p), LineBytes, count) }
