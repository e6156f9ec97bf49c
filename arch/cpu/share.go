package cpu

import (
	"slices"

	"clsim/internal/opencl/exec"
)

// A share is consecutive work-groups that a thread has taken and not yet started. Dealt one at a
// time, neighbours would run on different cores, whose prefetchers would fight over their lines.
type share struct{ next, end int64 }

// communicates reports whether a work-group could wait for another, which must then not lie
// unstarted in a share.
func (k *kernel) communicates() bool {
	return slices.ContainsFunc(k.plans, func(p plan) bool { return p.segment.Stop > exec.Barrier })
}

// deal chooses a thread's next work-group. Shares shrink with what is left, so that the threads end
// together. At the end a thread helps with the others' shares.
func (l *launch) deal(thread int) int64 {
	if l.shares == nil {
		return l.started
	}
	own := &l.shares[thread]
	if own.next == own.end {
		left := l.Stats.Groups - l.dealt
		if left == 0 {
			other := &l.shares[slices.IndexFunc(l.shares, func(s share) bool { return s.next < s.end })]
			other.end--
			return other.end
		}
		*own = share{l.dealt, l.dealt + max(left/int64(2*l.most), 1)}
		l.dealt = own.end
	}
	own.next++
	return own.next - 1
}
