package exec

import "slices"

const wordBytes = 4

// firstBlock gives the first block of a span of bytes, and how many of them are in it.
func firstBlock(address, size uint64) (block, taken uint64) {
	offset := address % BlockBytes
	taken = min(size, BlockBytes-offset)
	words := uint64(2)<<((offset+taken-1)/wordBytes%32) - uint64(1)<<(offset/wordBytes)
	return address/BlockBytes<<32 | words, taken
}

func sameBlock(a, b uint64) bool { return (a^b)>>32 == 0 }

// appendAscending adds a span to an access whose blocks are out[first:] and lie no later.
func appendAscending(out []uint64, first int, address, size uint64) []uint64 {
	for size > 0 {
		block, taken := firstBlock(address, size)
		if n := len(out); n > first && sameBlock(out[n-1], block) {
			out[n-1] |= block
		} else {
			out = append(out, block)
		}
		address, size = address+taken, size-taken
	}
	return out
}

// A coalescer merges spans that come in any order. Its table is never cleared: an entry counts
// only if it points at a block of this access with the same hash.
type coalescer struct{ position [1024]uint16 }

func hashBlock(block uint64) uint32 { return uint32(block>>32) * 0x9e3779b1 >> 22 }

// add adds a span to an access whose blocks are out[first:].
func (c *coalescer) add(out []uint64, first int, address, size uint64) []uint64 {
	for size > 0 {
		block, taken := firstBlock(address, size)
		address, size = address+taken, size-taken
		hash := hashBlock(block)
		at := first + int(c.position[hash])
		if at < len(out) && hashBlock(out[at]) == hash {
			if !sameBlock(out[at], block) {
				at = first + slices.IndexFunc(out[first:], func(b uint64) bool { return sameBlock(b, block) })
			}
			if at >= first {
				out[at] |= block
				continue
			}
		}
		c.position[hash] = uint16(len(out) - first)
		out = append(out, block)
	}
	return out
}

// addApart adds the leading runs that each lie in one block that is plainly new, as a gather's do, and
// gives the rest.
func (c *coalescer) addApart(out []uint64, first int, address uint64, runs []run, ascending bool) ([]uint64, []run) {
	out = slices.Grow(out, len(runs))
	blocks, n := out[first:cap(out)], len(out)-first
	for i, r := range runs {
		at := address + uint64(int64(r.offset))
		last := at%BlockBytes + uint64(r.size) - 1
		block := at/BlockBytes<<32 | (2<<(last/wordBytes%32) - 1<<(at/wordBytes%32))
		near := last >= BlockBytes
		if ascending {
			near = near || n > 0 && sameBlock(blocks[n-1], block)
		} else {
			hash := hashBlock(block)
			earlier := int(c.position[hash])
			if near = near || earlier < n && hashBlock(blocks[earlier]) == hash; !near {
				c.position[hash] = uint16(n)
			}
		}
		if near {
			return out[:first+n], runs[i:]
		}
		blocks[n] = block
		n++
	}
	return out[:first+n], nil
}

// passes are the turns that local memory's banks take to serve an access.
type passes struct{ busiest, least int }

// appendWords lists the words that a span of local memory touches.
func appendWords(words []uint64, address, size uint64) []uint64 {
	for word := address / wordBytes; word <= (address+size-1)/wordBytes; word++ {
		words = append(words, word)
	}
	return words
}

// MaxBanks is the most banks that local memory may have.
const MaxBanks = 256

// A bankCounter finds bank conflicts.
type bankCounter struct {
	seen  []uint32 // by word: the stamp of the last access to touch it
	stamp uint32
}

// count takes a power of two of banks. With broadcast, lanes that want one word get it together.
func (c *bankCounter) count(words []uint64, banks int, broadcast bool) passes {
	if c.stamp++; c.stamp == 0 {
		clear(c.seen)
		c.stamp = 1
	}
	var served [MaxBanks]uint16
	busiest, total := uint16(0), 0
	for _, word := range words {
		if broadcast {
			if short := int(word) + 1 - len(c.seen); short > 0 {
				c.seen = append(c.seen, make([]uint32, short)...)
			}
			if c.seen[word] == c.stamp {
				continue
			}
			c.seen[word] = c.stamp
		}
		bank := uint8(word & uint64(banks-1))
		served[bank]++
		busiest = max(busiest, served[bank])
		total++
	}
	return passes{int(busiest), ceilDiv(total, banks)}
}
