package exec

import (
	"math/bits"
	"unsafe"

	"clsim/internal/opencl/ir"
	"clsim/internal/opencl/lanes"
)

// A site is where an access's lanes point, before its constant offset is added.
type site struct {
	object    *object
	offset    int64    // of the first active lane
	pattern   *pattern // nil if all lanes have one address
	low, high int64    // the offsets between which all lanes are inside the object; none if they have no pattern
}

func (w *Wave) locate(in *instr) {
	f, m, at := w.frame, in.mem, &in.mem.found
	o, offset := w.launch.find(w.pointer(in, firstLane(w.mask)))
	at.object, at.offset, at.pattern, at.low, at.high = o, offset-m.offset, nil, 0, o.size-int64(m.size)
	if o.space == ir.Private {
		at.high = -1
	} else if f.cell(in.a).varying|f.cell(in.b).varying != 0 {
		if p := w.patternOf(in); p != nil {
			at.pattern, at.low, at.high = p, -p.low*p.scale, at.high-p.high*p.scale
		} else {
			at.high = -1
		}
	}
}

// transfer does a load or store whose lanes are all inside one object, and hands any other to
// recordScattered.
func (w *Wave) transfer(in *instr) {
	m, l := in.mem, w.launch
	at := &m.found
	if m.leader != nil {
		at = &m.leader.found
	} else {
		w.locate(in)
	}
	o, offset, p := at.object, at.offset+m.offset, at.pattern
	if offset < at.low || offset > at.high || in.op == opStore && l.Memory.watch.on {
		w.recordScattered(in)
		return
	}

	first, address := len(w.trace), o.address+uint64(offset)
	var local passes
	switch {
	case o.space == ir.Local && p == nil:
		local.least = ceilDiv(m.size, wordBytes*l.program.banks)
		local.busiest = local.least
	case o.space == ir.Local:
		if p.passesFor != int64(address%wordBytes) {
			p.countPasses(address, l)
		}
		local = p.passes
	case p == nil:
		w.trace = appendAscending(w.trace, first, address, uint64(m.size))
	default:
		w.trace = p.blocks(w.trace, address, &l.scratch.coalescer)
	}
	w.recordAccess(m, first, local)

	data := w.bytesOf(o, offset, 0)
	if p != nil && p.dense && o.space != ir.Local {
		w.prefetchNeighbours(data, p.activeLanes()*m.size)
	}
	switch uniform := p == nil || p.uniform(); {
	case in.op == opLoad && uniform:
		w.loadLane(m, data, 0, 1)
	case in.op == opLoad && p.regular && !p.dense && m.fills(4) && len(m.results) == 1 && m.results[0].size == 4:
		p.gatherOctets(w.frame.spread(m.results[0]), data)
	case in.op == opLoad:
		w.gather(m, p, data)
	case uniform:
		w.storeLane(m, data, bits.Len64(w.mask)-1)
	default:
		w.scatter(m, p, data)
	}
}

// bytesOf is where the host keeps a byte of an object, as a lane sees it.
func (w *Wave) bytesOf(o *object, offset int64, lane int) unsafe.Pointer {
	switch o.space {
	case ir.Local:
		return unsafe.Pointer(&w.group.local[int64(o.address)+offset])
	case ir.Private:
		return unsafe.Pointer(&w.private[int64(lane*w.launch.privateBytes)+int64(o.address)+offset])
	}
	return unsafe.Add(o.data, offset)
}

// loadLane loads for one of the lanes in mask.
func (w *Wave) loadLane(m *memoryOp, data unsafe.Pointer, lane int, mask uint64) {
	for i, r := range m.results {
		if r.cell != 0 {
			w.frame.setResult(r, lane, mask, peek(unsafe.Add(data, i*m.bytes), m.bytes))
		}
	}
}

func (w *Wave) storeLane(m *memoryOp, data unsafe.Pointer, lane int) {
	for i, r := range m.operands {
		poke(unsafe.Add(data, i*m.bytes), m.bytes, w.frame.lane(r, lane))
	}
}

// fills reports whether the access is one element, exactly as wide as a register's lane.
func (m *memoryOp) fills(lane int) bool { return m.size == m.bytes && m.bytes == lane }

func (w *Wave) gather(m *memoryOp, p *pattern, data unsafe.Pointer) {
	width := w.launch.program.width
	for i, r := range m.results {
		if r.cell == 0 {
			continue
		}
		dst, src := w.frame.spread(r), unsafe.Add(data, i*m.bytes)
		switch {
		case p.dense && m.fills(int(r.size)):
			n := p.activeLanes() * m.size
			copy(bytesAt(dst, n), bytesAt(src, n))
		case m.bytes == 4:
			lanes.Gather32(dst, src, &p.offsets, width)
		case m.bytes == 8:
			lanes.Gather64(dst, src, &p.offsets, width)
		default:
			for lane, offset := range p.offsets[:width] {
				w.frame.setLane(r, lane, peek(unsafe.Add(src, offset), m.bytes))
			}
		}
	}
}

func (w *Wave) scatter(m *memoryOp, p *pattern, data unsafe.Pointer) {
	for i, r := range m.operands {
		c, dst := w.frame.cell(r), unsafe.Add(data, i*m.bytes)
		src := w.frame.at(c.at)
		switch {
		case c.varying != 0 && p.dense && m.fills(int(r.size)):
			n := p.activeLanes() * m.size
			copy(bytesAt(dst, n), bytesAt(src, n))
		case c.varying != 0 && m.fills(4) && r.size == 4 && p.regular && p.shared == 0:
			p.scatterOctets(dst, src)
		case m.bytes == 4 && r.size == 4 && p.dense:
			interleave(dst, src, p.activeLanes(), m.size, 4*int(c.varying))
		case m.bytes == 4 && r.size == 4:
			step := 4 * int(c.varying)
			for mask := p.mask; mask != 0; mask &= mask - 1 {
				lane := firstLane(mask) % maxLanes
				*(*uint32)(unsafe.Add(dst, p.offsets[lane])) = *(*uint32)(unsafe.Add(src, lane*step))
			}
		default:
			for mask := p.mask; mask != 0; mask &= mask - 1 {
				lane := firstLane(mask) % maxLanes
				poke(unsafe.Add(dst, p.offsets[lane]), m.bytes, w.frame.lane(r, lane))
			}
		}
	}
}

// interleave copies n words, which are so many bytes apart.
func interleave(dst, src unsafe.Pointer, n, dstStep, srcStep int) {
	for to, from, end := 0, 0, n*dstStep; to < end; to, from = to+dstStep, from+srcStep {
		*(*uint32)(unsafe.Add(dst, to)) = *(*uint32)(unsafe.Add(src, from))
	}
}
