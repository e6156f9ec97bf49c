package hostmem

import "unsafe"

// LineBytes is the size of a line of the host's cache.
const LineBytes = 64

// Prefetch asks the host to start loading the line at p. No prefetch ever faults.
func Prefetch[T any](p *T) { prefetchOne(unsafe.Pointer(p)) }

// PrefetchBoth is Prefetch for two lines, in one call.
func PrefetchBoth[T, U any](p *T, q *U) { prefetchTwo(unsafe.Pointer(p), unsafe.Pointer(q)) }

// PrefetchPairs is PrefetchBoth for p and q, and for the line after each.
func PrefetchPairs[T, U any](p *T, q *U) { prefetchPairs(unsafe.Pointer(p), unsafe.Pointer(q)) }

// PrefetchLines is Prefetch for count lines in a row, at least one.
func PrefetchLines[T any](p *T, count uint) { prefetch(unsafe.Pointer(p), 0, LineBytes, count) }

// PrefetchEvery is PrefetchLines for lines that are stride bytes apart.
func PrefetchEvery(p unsafe.Pointer, stride, count uint) { prefetch(p, 0, stride, count) }

// PrefetchPast is PrefetchLines from offset bytes after p, which may be outside its object.
func PrefetchPast(p unsafe.Pointer, offset, count uint) { prefetch(p, offset, LineBytes, count) }

// Rows are Count numbers, at least one, that lie Stride bytes apart. Each names the row number&Mask + Offset.
type Rows struct {
	First        *uint32
	Stride       uintptr
	Count        uint
	Mask, Offset uint32
}

// PrefetchRows is Prefetch for the starts of some rows of a table with width elements in a row.
func PrefetchRows[T any](table *T, width uint, rows *Rows) {
	prefetchRows(unsafe.Pointer(table), uintptr(width)*unsafe.Sizeof(*table), rows)
}
