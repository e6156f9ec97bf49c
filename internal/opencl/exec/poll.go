package exec

import (
	"slices"
	"unsafe"

	"clsim/internal/opencl/ir"
)

// A poll is a lone lane's latest look at a flag in a loop that does nothing else. While the flag
// keeps its value each round is like the last, so its trace is given again and nothing is run.
type poll struct {
	flag  unsafe.Pointer // nil if there is no round to repeat
	value uint64
	block [1]uint64
	loop  int32
	bytes int32
}

// maxPollSegments keeps a round's trace within one run.
const maxPollSegments = 16

// findPolls marks the stops of loops that carry no value round and touch memory only there.
func (d *decoder) findPolls() {
	segments := d.program.Segments
	for i := range segments {
		s := &segments[i]
		l := s.Block.Loop
		if l == nil || s.Stop != Shared || s.last.op == opStore || s.last.mem.size != s.last.mem.bytes {
			continue
		}
		first, end := d.first[l.Header.Index], int32(len(segments))
		if next := l.Latch.Index + 1; next < len(d.first) {
			end = d.first[next]
		}
		alone := end-first <= maxPollSegments &&
			!slices.ContainsFunc(l.Header.Values, func(v *ir.Value) bool { return v.Op == ir.OpPhi && d.needed[v.ID] })
		for j := first; alone && j < end; j++ {
			other := &segments[j]
			alone = other.Block.Loop == l && (other == s || other.Stop == BlockEnd) && len(other.Accesses) == 0 &&
				!slices.ContainsFunc(other.code, func(in instr) bool { return in.op == opPrintf })
		}
		if alone {
			s.pollEnd = end
		}
	}
}

// repeatPoll takes the wavefront round its loop again, if the flag is as it was.
func (w *Wave) repeatPoll() bool {
	p, l := &w.poll, w.launch
	if p.flag == nil || peek(p.flag, int(p.bytes)) != p.value || w.cursor != len(w.trace) ||
		l.Memory.watch.on || l.yields[p.loop] {
		return false
	}
	w.cursor = 0
	return true
}

// notePoll comes before the access at a stop.
func (w *Wave) notePoll(s *Segment) {
	w.poll.flag = nil
	n := len(w.parked)
	if s.pollEnd == 0 || w.mask&(w.mask-1) != 0 || n > 0 && w.parked[n-1].at < s.pollEnd ||
		len(w.others) > 0 || w.launch.yields[s.Block.Loop.Index] ||
		w.launch.turns != nil || w.cursor != len(w.trace) {
		return
	}
	bytes := s.last.mem.bytes
	if o, offset := w.launch.find(w.pointer(&s.last, firstLane(w.mask))); o.space == ir.Global && offset >= 0 && offset <= o.size-int64(bytes) {
		flag := unsafe.Add(o.data, offset)
		w.poll = poll{flag: flag, value: peek(flag, bytes), loop: int32(s.Block.Loop.Index), bytes: int32(bytes)}
	}
}

// confirm comes after the access, and keeps the poll if that changed nothing.
func (p *poll) confirm(blocks []uint64) {
	if p.flag != nil && len(blocks) == 1 && peek(p.flag, int(p.bytes)) == p.value {
		p.block[0] = blocks[0]
	} else {
		p.flag = nil
	}
}
