//go:build !linux

package hostmem

const hasHugePages = false

// UseHugePages does nothing on this system.
func UseHugePages([]byte) {}
