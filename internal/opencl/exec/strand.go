package exec

import "slices"

// splitParked makes the parked lanes a strand of their own, with a copy of the frame.
func (w *Wave) splitParked() {
	if len(w.parked) == 0 {
		return
	}
	l := w.launch
	split := strand{frame: l.newFrame(), parked: slices.Clone(w.parked)}
	size := int(l.program.frameBytes)
	copy(bytesAt(split.frame.base, size), bytesAt(w.frame.base, size))
	split.unpark()
	w.parked = w.parked[:0]
	w.others = append(w.others, split)
}

// rotate runs the strand that has waited longest of those that can run, if there is one.
func (w *Wave) rotate() bool {
	i := slices.IndexFunc(w.others, func(s strand) bool { return !s.meeting })
	if i < 0 {
		return false
	}
	next := w.others[i]
	w.others = append(slices.Delete(w.others, i, i+1), w.strand)
	w.strand = next
	return true
}

// meet is for lanes that come to a barrier or collective without the rest of their wavefront.
// It reports whether they were the last to come; otherwise other lanes run meanwhile.
func (w *Wave) meet(s *Segment) bool {
	l := w.launch
	w.splitParked()
	w.others = slices.DeleteFunc(w.others, func(other strand) bool {
		if !other.meeting || other.at != w.at {
			return false
		}
		l.scratch.mask = other.mask
		for _, r := range l.program.registers {
			w.frame.blend(r, &l.scratch.mask, other.frame, r, r, l.program.width)
		}
		w.mask |= other.mask
		l.frames = append(l.frames, other.frame)
		return true
	})
	if w.mask == w.live {
		return true
	}
	w.skipStop()
	if w.meeting = true; !w.rotate() {
		w.failSkipped(firstLane(w.live&^w.mask), s)
	}
	return false
}

// endStrand is for when the running strand's last lanes have returned.
func (w *Wave) endStrand() {
	w.launch.frames = append(w.launch.frames, w.frame)
	switch {
	case len(w.others) == 0:
		w.group.finish(w)
	case w.rotate():
		w.others = w.others[:len(w.others)-1]
	default:
		w.failSkipped(firstLane(w.mask), &w.launch.program.Segments[w.others[0].at])
	}
}
