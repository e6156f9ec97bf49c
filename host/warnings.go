package host

import (
	"fmt"
	"slices"
	"strings"

	"clsim/internal/human"
	"clsim/internal/opencl/ir"
)

// warnings gives each warning once, however many launches drew it.
func (m *Machine) warnings() []string {
	warnings, seen := []string{}, map[string]bool{}
	for _, e := range m.events {
		name := e.launch.Name
		if e.launch.Autorun {
			name = withoutIndices(name)
		}
		for _, text := range e.launch.Stats.Warnings {
			if text = "launch " + name + ": " + text; !seen[text] {
				warnings, seen[text] = append(warnings, text), true
			}
		}
	}
	var lost, unread []string
	for _, p := range m.pipes {
		if count, at := p.unnoticedFailures(); count > 0 {
			lost = append(lost, fmt.Sprintf("pipe %s: %s lost: the write at %s found the pipe full, and nothing checks its status",
				p.spec.Name, human.Count(count, "packet"), at))
		}
		if held := p.unread(); held > 0 && m.failure == nil && !p.fedForEver() {
			unread = append(unread, fmt.Sprintf("pipe %s: %s left unread", p.spec.Name, human.Count(held, "packet")))
		}
	}
	return slices.Concat(warnings, shorten(lost, "pipes lost packets"), shorten(unread, "pipes have packets left unread"))
}

func withoutIndices(name string) string {
	name, _, _ = strings.Cut(name, "[")
	return name
}

// fedForEver reports that an autorun kernel writes the pipe and reads none, as a counter does, so
// that it is bound to end with packets in it.
func (p *Pipe) fedForEver() bool {
	return slices.ContainsFunc(p.ends, func(end *pipeEnd) bool {
		e := end.event
		return end.writes && e.launch.Autorun && !slices.ContainsFunc(e.ends, func(other *pipeEnd) bool { return other.reads })
	})
}

// unnoticedFailures counts the failed writes of the kernels that never look at how a write to the
// pipe went. Where some calls are checked and some are not, the count cannot be told apart.
func (p *Pipe) unnoticedFailures() (count int64, at ir.Pos) {
	for _, end := range p.ends {
		if end.FailedWrites > 0 {
			if place, blind := end.writesBlindly(); blind {
				count, at = count+end.FailedWrites, place
			}
		}
	}
	return count, at
}

func (end *pipeEnd) writesBlindly() (at ir.Pos, blind bool) {
	for _, b := range end.event.launch.Call.Kernel.Blocks {
		for i, v := range b.Values {
			call := ir.PipeCall(v.Imm)
			if v.Op != ir.OpPipe || call != ir.PipeWrite && call != ir.PipeReserveWrite {
				continue
			}
			handle := v.Args[0]
			known := handle.Op == ir.OpParam || handle.Op == ir.OpConst
			if known && end.event.uses[handle.Imm].pipe != end.pipe {
				continue
			}
			checked := i+1 < len(b.Values) && b.Values[i+1].Op == ir.OpExtract
			if checked || v.Blocking {
				return at, false
			}
			at, blind = v.Pos, true
		}
	}
	return at, blind
}
