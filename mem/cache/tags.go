package cache

import (
	"math/bits"
	"math/rand/v2"

	"clsim/sim"
)

// tags say which lines a cache holds, and which to replace. All sets' first groups come before
// their second ones, so that a run with little data touches little of the host's memory.
type tags struct {
	groups  []group
	sets    uint
	depth   uint // the most groups that any set has used
	topRank uint64
	banks   uint
	lru     bool
	filled  bool     // a line has been brought in
	stale   uint32   // sets that have yet to carry out the last invalidation
	epoch   uint32   // counts invalidations
	epochs  []uint32 // by set: the last one that it has carried out
	random  *rand.Rand

	// ready is, by slot, when a line's arriving sectors are there. While that is unknown, it is
	// negative, and names the line's latest unfinished transfer.
	ready              []sim.Time
	waySlots, setSlots uint
}

func newTags(p *Params) tags {
	lines, ways := uint(p.Size/p.Line), uint(p.Ways)
	t := tags{sets: lines / ways, banks: uint(p.Banks), topRank: uint64(ways - 1), lru: p.Replacement == lru, depth: 1}
	t.groups = make([]group, (ways+7)/8*t.sets)
	t.ready = make([]sim.Time, lines)
	t.waySlots, t.setSlots = t.sets, 1
	if p.Private {
		t.waySlots, t.setSlots = 1, ways
		t.epochs = make([]uint32, t.sets)
	}
	if p.Replacement == random {
		t.random = rand.New(rand.NewPCG(1, 1))
	}
	return t
}

// slot numbers the lines. A shared cache's go by way and then set, since a stream fills one way of each
// set in turn. A private cache is small, so all ways are in use and a set's are kept together.
func (t *tags) slot(at place, e entry) uint { return e.way*t.waySlots + uint(at.set)*t.setSlots }

// groupSlot numbers the lines as the groups hold them.
func (t *tags) groupSlot(set uint32, way uint) uint {
	return (way/groupWays*t.sets+uint(set))*groupWays + way%groupWays
}

func (t *tags) entry(at place, way uint) entry {
	g := &t.groups[way/8*t.sets+uint(at.set)]
	return entry{&g.lines[way%8], g, way}
}

// find returns an entry with no line if the place's line is absent. The busiest paths take its three
// steps themselves, of which two are then inlined.
func (t *tags) find(at place, promote bool) entry {
	t.refresh(at)
	e := t.lookup(at)
	if promote && e.line != nil {
		t.use(at, e)
	}
	return e
}

// refresh must come before a lookup in a private cache.
func (t *tags) refresh(at place) {
	if t.stale != 0 {
		t.invalidate(at)
	}
}

func (t *tags) lookup(at place) entry {
	for i, first := uint(at.set), uint(0); i < uint(len(t.groups)); i, first = i+t.sets, first+8 {
		g := &t.groups[i]
		for same := g.candidates(at.tag); same != 0; same &= same - 1 {
			if way := firstByte(same) % 8; g.lines[way].upperTag() == at.tag>>printBits {
				return entry{&g.lines[way], g, first + way}
			}
		}
		if g.isLast() {
			break
		}
	}
	return entry{}
}

// recall gives a place's line if a certain way has it.
func (t *tags) recall(set, tag uint32, way uint8) (*group, *line) {
	g := &t.groups[uint(way/groupWays)*t.sets+uint(set)]
	if l := &g.lines[way%groupWays]; byteOf(&g.prints, way) == uint8(tag)|inUse && l.upperTag() == tag>>printBits {
		return g, l
	}
	return nil, nil
}

// use records a hit.
func (t *tags) use(at place, e entry) {
	if t.lru {
		t.promote(at, e)
	}
}

// invalidate brings a set into the present epoch. Only what is dirty stays.
func (t *tags) invalidate(at place) {
	if t.epochs[at.set] == t.epoch {
		return
	}
	t.epochs[at.set] = t.epoch
	t.stale--
	clean := t.dirtyWays(at) == 0
	for i := uint(at.set); i < uint(len(t.groups)); i += t.sets {
		g := &t.groups[i]
		if clean {
			*g = group{}
			continue
		}
		for way := range g.lines {
			g.lines[way].valid &= g.lines[way].dirty
		}
	}
}

// promote gives a way the top rank, and moves down those that it passes.
func (t *tags) promote(at place, e entry) {
	rank := e.rank()
	if rank == t.topRank {
		return
	}
	for i := uint(at.set); i < uint(len(t.groups)); i += t.sets {
		g := &t.groups[i]
		g.demote(rank)
		if g.isLast() {
			break
		}
	}
	e.group.ranks += (t.topRank - rank) << e.shift()
}

// victim is the way to replace. One of rank 0 always comes before the last group's padding.
func (t *tags) victim(at place) entry {
	t.filled = true
	for i, first := uint(at.set), uint(0); ; i, first = i+t.sets, first+8 {
		g := &t.groups[i]
		oldest := zeroBytes(g.ranks & (rankMask * lowBits))
		if oldest == 0 {
			continue
		}
		way := firstByte(oldest) % 8
		if t.random != nil && g.prints>>(way*8)&inUse != 0 {
			return t.entry(at, t.random.UintN(uint(t.topRank)+1))
		}
		t.depth = max(t.depth, first/8+1)
		return entry{&g.lines[way], g, first + way}
	}
}

func (t *tags) dirtyWays(at place) (n int) {
	for i := uint(at.set); i < uint(len(t.groups)); i += t.sets {
		g := &t.groups[i]
		n += bits.OnesCount64(g.ranks & (dirtyFlag * lowBits))
		if g.isLast() {
			break
		}
	}
	return n
}

func (t *tags) oldestDirty(at place) entry {
	least := ^uint(0)
	for i, first := uint(at.set), uint(0); i < uint(len(t.groups)); i, first = i+t.sets, first+8 {
		ranks := t.groups[i].ranks
		for dirty := ranks & (dirtyFlag * lowBits); dirty != 0; dirty &= dirty - 1 {
			way := firstByte(dirty) % 8
			least = min(least, uint(ranks>>(way*8)&rankMask)*maxWays+first+way)
		}
	}
	return t.entry(at, least%maxWays)
}
