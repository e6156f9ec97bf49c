package cache

import (
	"math/bits"
	"unsafe"
)

// A group is eight ways of a set, in one 64-byte line of the host's cache. The tags of a large
// machine do not fit that cache, so the lines that a lookup loads decide its speed.
//
// A way has a byte in prints and one in ranks. The latest way has the top rank, and the next
// victim has rank 0, as do empty ways. So all zeros is an empty set, which fills in order.
type group struct {
	prints uint64 // the low bits of the tag, and inUse
	ranks  uint64 // rankMask, a spare bit for comparing them, and dirtyFlag
	lines  [groupWays]line
}

const (
	groupWays = 8
	printBits = 7
	inUse     = 1 << printBits
	rankMask  = maxWays - 1
	dirtyFlag = 0x80
)

// byteOf is a way's byte of prints or ranks, on the little-endian hosts that kernels need.
func byteOf(word *uint64, way uint8) uint8 {
	return (*[groupWays]uint8)(unsafe.Pointer(word))[way%groupWays]
}

// isLast says that no later group of the set has a way in use.
func (g *group) isLast() bool { return g.prints>>56 == 0 }

// candidates has the top bit of a byte set for each way that may hold the tag.
func (g *group) candidates(tag uint32) uint64 {
	x := g.prints ^ uint64(uint8(tag)|inUse)*lowBits
	return highBits &^ ((x | highBits) - lowBits | x)
}

// seek gives the way that holds the tag, or groupWays.
func (g *group) seek(tag uint32) uint {
	for same := g.candidates(tag); same != 0; same &= same - 1 {
		if way := uint(bits.TrailingZeros64(same)) / 8; g.lines[way].upperTag() == tag>>printBits {
			return way
		}
	}
	return groupWays
}

// renew gives the victim of a set that is one clean group to a new line, as the latest. It leaves the
// line itself to be set.
func (g *group) renew(tag uint32, top uint64) (way uint) {
	used := (g.ranks + (highBits - lowBits)) & highBits
	way = uint(bits.TrailingZeros64(used^highBits)) / 8 % groupWays
	g.ranks -= used >> 7
	bytes := (*[2][groupWays]uint8)(unsafe.Pointer(g))
	bytes[0][way], bytes[1][way] = uint8(tag)|inUse, uint8(top)
	return way
}

// demote moves down the ways above a rank.
func (g *group) demote(rank uint64) {
	const spareBits = maxWays * lowBits
	g.ranks -= ((g.ranks | spareBits) - (rank+1)*lowBits) & spareBits / maxWays
}

// raise is promote for a set with no way in use beyond this group.
func (g *group) raise(way uint, top uint64) {
	shift := way % groupWays * 8
	rank := g.ranks >> shift & rankMask
	g.demote(rank)
	g.ranks += (top - rank) << shift
}

type line struct {
	tagLow  uint16 // above the print
	tagHigh uint8
	// A valid sector is present or on its way. One that is dirty and not valid is partly written.
	valid, dirty beats
	arriving     beats // those that may still be on their way
}

func (l *line) upperTag() uint32 { return uint32(l.tagHigh)<<16 | uint32(l.tagLow) }

func (l *line) set(tag uint32, valid, arriving beats) {
	l.tagLow, l.tagHigh, l.valid, l.dirty, l.arriving = uint16(tag>>printBits), uint8(tag>>(printBits+16)), valid, 0, arriving
}

// An entry is a way that holds a line.
type entry struct {
	*line
	group *group
	way   uint
}

func (e entry) shift() uint { return e.way % 8 * 8 }

func (e entry) rank() uint64 { return e.group.ranks >> e.shift() & rankMask }

func (e entry) tag() uint32 {
	return e.upperTag()<<printBits | uint32(e.group.prints>>e.shift())%inUse
}

// assign gives the way to a new line, with nothing valid.
func (e entry) assign(tag uint32) {
	e.group.prints = e.group.prints&^(0xff<<e.shift()) | uint64(uint8(tag)|inUse)<<e.shift()
	e.set(tag, 0, 0)
}

func (e entry) markDirty(sectors beats) {
	e.dirty |= sectors
	e.group.ranks |= dirtyFlag << e.shift()
}

func (e entry) markClean() {
	e.dirty = 0
	e.group.ranks &^= dirtyFlag << e.shift()
}
