package exec

import (
	"math"
	"math/bits"
	"unsafe"

	"clsim/internal/opencl/lanes"
)

// A pattern is where the lanes' addresses lie relative to the first active lane's. Wavefront after
// wavefront gives an operation the same one, so its bounds, runs and bank conflicts are worked
// out once, and one vector comparison shows that they still hold.
type pattern struct {
	mask      uint64
	wide      bool  // deltas are 64-bit
	scale     int64 // bytes for each unit of a delta
	low, high int64 // the least and greatest delta
	dense     bool  // the active lanes are 0, 1, 2 ..., and each one's bytes follow the last's
	ascending bool  // each run starts after the one before ends
	runs      []run
	octets    // worked out once the pattern has come again

	passes    passes
	passesFor int64 // the offset within a word that passes holds for, or -1

	deltas  [maxLanes]uint64 // of the register that differs between lanes; packed if not wide
	offsets [maxLanes]int32  // in bytes; zero for inactive lanes
}

// A run is bytes that neighbouring lanes touch with no gap.
type run struct{ offset, size int32 }

// reach bounds a pattern's offsets, so that they and their sums fit 32 bits.
const reach = 1 << 29

// patternOf gives the pattern of an access whose address differs between lanes, or nil if the
// lanes are too far apart to have one.
func (w *Wave) patternOf(in *instr) *pattern {
	f, m, width := w.frame, in.mem, w.launch.program.width
	slot := &m.patterns[mix(0, w.mask)>>61]
	if *slot == nil {
		*slot = new(pattern)
	}
	base, index := f.cell(in.a), f.cell(in.b)
	values, wide, scale := f.at(base.at), true, int64(1)
	switch {
	case base.varying == 0:
		values, wide, scale = f.at(index.at), in.b.size == 8, m.scale
	case index.varying != 0:
		values = unsafe.Pointer(&w.launch.scratch.lanes)
		w.pointers(in, values)
	}
	p := *slot
	if p.mask == w.mask && p.wide == wide && p.scale == scale && p.holds(values, m.signed, width) {
		if !p.known {
			p.findOctets()
		}
		return p
	}
	p.mask, p.wide, p.scale, p.octets = w.mask, wide, scale, octets{}
	if !p.learn(values, m) {
		p.mask = 0
		return nil
	}
	return p
}

func (p *pattern) holds(values unsafe.Pointer, signed bool, width int) bool {
	lane, deltas := firstLane(p.mask), unsafe.Pointer(&p.deltas)
	if p.wide {
		return lanes.Differ64(values, deltas, *(*uint64)(unsafe.Add(values, 8*lane)), width)&p.mask == 0
	}
	first := *(*uint32)(unsafe.Add(values, 4*lane))
	// Equal differences mean equal distances only if no index wrapped around.
	unsigned := int64(first)
	if signed {
		unsigned = int64(int32(first)) - math.MinInt32
	}
	return unsigned+p.low >= 0 && unsigned+p.high <= math.MaxUint32 &&
		lanes.Differ32(values, deltas, first, width)&p.mask == 0
}

func (p *pattern) learn(values unsafe.Pointer, m *memoryOp) bool {
	value := func(lane int) int64 {
		if p.wide {
			return *(*int64)(unsafe.Add(values, 8*lane))
		}
		return m.extend(uint64(*(*uint32)(unsafe.Add(values, 4*lane))))
	}
	packed := (*[maxLanes]uint32)(unsafe.Pointer(&p.deltas))
	first, low, high := value(firstLane(p.mask)), int64(0), int64(0)
	p.offsets = [maxLanes]int32{}
	for mask := p.mask; mask != 0; mask &= mask - 1 {
		lane := firstLane(mask) % maxLanes
		delta := value(lane) - first
		low, high = min(low, delta), max(high, delta)
		if p.wide {
			p.deltas[lane] = uint64(delta)
		} else {
			packed[lane] = uint32(delta)
		}
		p.offsets[lane] = int32(delta * p.scale)
	}
	if p.scale <= 0 || p.scale > reach || low < -reach || high > reach || (high-low)*p.scale > reach {
		return false
	}
	p.low, p.high, p.passesFor = low, high, -1
	p.findRuns(int32(m.size))
	return true
}

func (p *pattern) findRuns(size int32) {
	runs := p.runs[:0]
	start, end := int32(0), int32(0)
	adjacent, ascending := true, true
	for mask := p.mask; mask != 0; mask &= mask - 1 {
		offset := p.offsets[firstLane(mask)%maxLanes]
		adjacent = adjacent && offset == end
		if uint32(offset-start) <= uint32(end-start) {
			end = max(end, offset+size)
			continue
		}
		ascending = ascending && offset > end
		runs = append(runs, run{start, end - start})
		start, end = offset, offset+size
	}
	p.runs, p.ascending = append(runs, run{start, end - start}), ascending
	p.dense = adjacent && p.mask&(p.mask+1) == 0
}

// uniform reports whether all lanes have one address.
func (p *pattern) uniform() bool { return p.low == p.high }

// activeLanes is the number of lanes in the pattern.
func (p *pattern) activeLanes() int { return bits.OnesCount64(p.mask) }

// blocks appends the blocks touched when the first lane is at the given address.
func (p *pattern) blocks(out []uint64, address uint64, c *coalescer) []uint64 {
	first := len(out)
	for runs := p.runs; len(runs) > 0; runs = runs[1:] {
		if len(runs) > 2 {
			if out, runs = c.addApart(out, first, address, runs, p.ascending); len(runs) == 0 {
				break
			}
		}
		at, size := address+uint64(int64(runs[0].offset)), uint64(runs[0].size)
		if p.ascending {
			out = appendAscending(out, first, at, size)
		} else {
			out = c.add(out, first, at, size)
		}
	}
	return out
}

// countPasses counts conflicts when the first lane is at the given offset in local memory.
// Moving all lanes by whole words only renames the banks.
func (p *pattern) countPasses(address uint64, l *Launch) {
	words := l.scratch.words[:0]
	for _, r := range p.runs {
		words = appendWords(words, address+uint64(int64(r.offset)), uint64(r.size))
	}
	l.scratch.words = words
	p.passes, p.passesFor = l.scratch.banks.count(words, l.program.banks, true), int64(address%wordBytes)
}
