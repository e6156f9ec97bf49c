package host

import (
	"slices"

	"clsim/mem"
)

// An extent is the bytes from start up to end.
type extent struct{ start, end mem.Bytes }

func (x extent) size() mem.Bytes { return x.end - x.start }

// extents are a set of bytes, in order and with gaps between them.
type extents []extent

func (s extents) without(cut extent) (rest extents) {
	for _, x := range s {
		for _, part := range [...]extent{{x.start, min(x.end, cut.start)}, {max(x.start, cut.end), x.end}} {
			if part.size() > 0 {
				rest = append(rest, part)
			}
		}
	}
	return rest
}

func (s extents) within(window extent) (inside extents) {
	for _, x := range s {
		if part := (extent{max(x.start, window.start), min(x.end, window.end)}); part.size() > 0 {
			inside = append(inside, part)
		}
	}
	return inside
}

func (s extents) with(more extent) extents {
	first := 0
	for first < len(s) && s[first].end < more.start {
		first++
	}
	last := first
	for ; last < len(s) && s[last].start <= more.end; last++ {
		more = extent{min(more.start, s[last].start), max(more.end, s[last].end)}
	}
	return slices.Replace(s, first, last, more)
}
