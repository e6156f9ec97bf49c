//go:build !amd64

package hostmem

import "unsafe"

// PrefetchEvery does nothing on this processor.
func PrefetchEvery(_ unsafe.Pointer, _, _ uint) {}
