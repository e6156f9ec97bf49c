package cache

import (
	"math/bits"

	"clsim/mem"
)

// A beat is the least that a bank or a link moves, and the smallest sector.
const (
	beatBytes = 32
	beatWords = beatBytes / mem.WordBytes
)

// words is a set of a line's words. Each of its bytes is one beat.
type words uint64

// beats is a set of a line's beats.
type beats uint8

// A uint64 is also used as eight bytes that are worked on at once.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// nonzeroBytes sets the high bit of each byte that is not zero, and clears all else.
func nonzeroBytes(x uint64) uint64 { return ((x | highBits) - lowBits | x) & highBits }

func zeroBytes(x uint64) uint64 { return nonzeroBytes(x) ^ highBits }

// firstByte is the index of the lowest byte that is not zero.
func firstByte(x uint64) uint { return uint(bits.TrailingZeros64(x)) / 8 }

// touched is the beats that hold any of the words.
func (w words) touched() beats { return beats(nonzeroBytes(uint64(w)) * 0x0002040810204081 >> 56) }

// words is all the words of the beats.
func (b beats) words() words {
	return words(nonzeroBytes(uint64(b)*lowBits&0x8040201008040201) >> 7 * 0xff)
}

func (b beats) count() int64 { return int64(bits.OnesCount8(uint8(b))) }

// A grain is an aligned part of a line, as the base-2 logarithm of its beats.
type grain uint8

func grainOf(size mem.Bytes) grain { return grain(log2(size / beatBytes)) }

// widen rounds b out to whole grains.
func (g grain) widen(b beats) beats {
	if g > 0 {
		b |= b&0x55<<1 | b&0xaa>>1
		if g > 1 {
			b |= b&0x33<<2 | b&0xcc>>2
			if g > 2 {
				b |= b<<4 | b>>4
			}
		}
	}
	return b
}

// covered is the grains all of whose words are in w.
func (g grain) covered(w words) beats { return ^g.widen((^w).touched()) }

// count is the number of grains in b, which holds only whole ones.
func (g grain) count(b beats) int64 { return b.count() >> (g & 3) }

func log2[T ~int | ~int64](n T) uint8 { return uint8(bits.TrailingZeros64(uint64(n))) }
