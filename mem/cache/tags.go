package cache

import (
	"math/bits"
	"math/rand/v2"

	"clsim/sim"
)

// A line is 16 bytes, so that a large cache's lines stay near the host's processor.
type line struct {
	low  uint32 // of the line's number, which is its address over its size
	high uint8
	// A valid sector is present or on its way. One that is dirty and not valid is partly written.
	valid, dirty beats
	// The arriving sectors are there from ready on. While that time is unknown, ready is the
	// complement of the id of the line's latest unfinished transfer.
	arriving beats
	ready    sim.Time
}

func (l *line) number() uint64 { return uint64(l.high)<<32 | uint64(l.low) }

// A set is all that a lookup searches, in one cache line of the host for up to 24 ways. It has
// a word for its epoch, a bit for each dirty way, and then for every eight ways a word of
// prints and a word of ranks. The latest way has the highest rank and the next victim rank 0,
// as do empty ways: all zeros is an empty set.
type set []uint64

const (
	epochWord = iota
	dirtyWord
	firstPrints
	firstRanks
)

func (s set) rank(way uint) uint64 { return s[firstRanks+way/8*2] >> (way % 8 * 8) & 0xff }

func (s set) isEmpty(way uint) bool { return s[firstPrints+way/8*2]>>(way%8*8)&0xff == 0 }

func (s set) isDirty(way uint) bool { return s[dirtyWord]>>(way&63)&1 != 0 }

func (s set) setPrint(way uint, print uint8) {
	word, shift := &s[firstPrints+way/8*2], way%8*8
	*word = *word&^(0xff<<shift) | uint64(print)<<shift
}

// promote gives a way the top rank, and moves down those that it passes.
func (s set) promote(way uint, top uint64) {
	rank := s.rank(way)
	above := (rank + 1) * lowBits
	for i := firstRanks; i < len(s); i += 2 {
		s[i] -= ((s[i] | highBits) - above) & highBits >> 7
	}
	s[firstRanks+way/8*2] += (top - rank) << (way % 8 * 8)
}

// oldest is the first way of rank 0. One always comes before the padding of the last word.
func (s set) oldest() uint {
	for i := uint(0); ; i++ {
		if zeros := zeroBytes(s[firstRanks+2*i]); zeros != 0 {
			return 8*i + firstByte(zeros)
		}
	}
}

func (s set) oldestDirty() uint {
	least := ^uint64(0)
	for rest := s[dirtyWord]; rest != 0; rest &= rest - 1 {
		way := uint(bits.TrailingZeros64(rest))
		least = min(least, s.rank(way)<<8|uint64(way))
	}
	return uint(least & 0xff)
}

// tags say which lines a cache holds, and which to replace. New tags are all zeros, so the
// host maps only the pages that a run uses.
type tags struct {
	sets []uint64
	// lines are in the order of ways and then sets, since a stream fills one way of each set
	// in turn.
	lines    []line
	setWords uint
	setCount uint
	epoch    uint64 // a set from an earlier one has yet to be invalidated
	topRank  uint64
	lru      bool
	random   *rand.Rand // nil under the other policies
}

func newTags(p *Params) tags {
	lines, ways := uint(p.Size/p.Line), uint(p.Ways)
	t := tags{
		lines:    make([]line, lines),
		setWords: firstPrints + (ways+7)/8*2,
		setCount: lines / ways,
		topRank:  uint64(ways - 1),
		lru:      p.Replacement == lru,
	}
	t.sets = make([]uint64, t.setCount*t.setWords)
	if p.Replacement == random {
		t.random = rand.New(rand.NewPCG(1, 1))
	}
	return t
}

func (t *tags) set(at place) set {
	first := uint(at.set) * t.setWords
	return t.sets[first : first+t.setWords]
}

func (t *tags) slot(at place, way uint) uint { return way*t.setCount + uint(at.set) }

// find returns the numbered line and its way, or nil.
func (t *tags) find(s set, at place, number uint64) (*line, uint) {
	if s[epochWord] != t.epoch {
		t.invalidate(s, at)
	}
	prints := uint64(at.print) * lowBits
	for i := firstPrints; i < len(s); i += 2 {
		for same := zeroBytes(s[i] ^ prints); same != 0; same &= same - 1 {
			way := uint(i-firstPrints)*4 + firstByte(same)
			if l := &t.lines[t.slot(at, way)]; l.number() == number {
				return l, way
			}
		}
	}
	return nil, 0
}

// invalidate brings a set into the present epoch. Only what is dirty stays.
func (t *tags) invalidate(s set, at place) {
	if s[dirtyWord] == 0 {
		clear(s)
	} else {
		for way := range uint(t.topRank) + 1 {
			l := &t.lines[t.slot(at, way)]
			l.valid &= l.dirty
		}
	}
	s[epochWord] = t.epoch
}

// use notes a hit.
func (t *tags) use(s set, way uint) {
	if t.lru {
		s.promote(way, t.topRank)
	}
}

func (t *tags) victim(s set) uint {
	way := s.oldest()
	if t.random != nil && !s.isEmpty(way) {
		return t.random.UintN(uint(t.topRank) + 1)
	}
	return way
}
