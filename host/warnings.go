package host

import (
	"fmt"
	"slices"

	"clsim/internal/human"
	"clsim/internal/opencl/ir"
)

// warnings gives each warning once, however many launches drew it. It is never nil, which JSON has as null.
func (m *Machine) warnings() []string {
	warnings, seen := m.compilerWarnings(), map[string]bool{}
	for _, e := range m.events {
		name := e.launch.Name
		if e.launch.Autorun {
			name = human.WithoutIndices(name)
		}
		for _, text := range e.launch.Stats.Warnings {
			if text = "launch " + name + ": " + text; !seen[text] {
				warnings, seen[text] = append(warnings, text), true
			}
		}
	}
	var lost, unread []string
	for _, p := range m.pipes {
		if text := p.unnoticedFailures(); text != "" {
			lost = append(lost, text)
		}
		if held := p.unread(); held > 0 && m.failure == nil && !p.fedForEver() {
			unread = append(unread, fmt.Sprintf("pipe %s: %s left unread", p.spec.Name, human.Count(held, "packet")))
		}
	}
	return append(append(warnings, shorten(lost, "pipes lost packets")...), shorten(unread, "pipes have packets left unread")...)
}

func (m *Machine) compilerWarnings() []string {
	warnings := []string{}
	for p := range m.variables {
		for _, text := range p.code.Warnings {
			warnings = append(warnings, text+"; the compiler may have removed that code")
		}
	}
	slices.Sort(warnings)
	return shorten(slices.Compact(warnings), "warnings of the compiler")
}

// fedForEver reports that an autorun kernel writes the pipe and reads none, as a counter does, so
// that it is bound to end with packets in it.
func (p *Pipe) fedForEver() bool {
	return slices.ContainsFunc(p.ends, func(end *pipeEnd) bool {
		e := end.event
		return end.writes && e.launch.Autorun && !slices.ContainsFunc(e.ends, func(other *pipeEnd) bool { return other.reads })
	})
}

// unnoticedFailures is the warning for failed writes that nothing looks at, or empty. Failures are
// counted by launch, so where a kernel checks only some of its writes, the losses cannot be told apart.
func (p *Pipe) unnoticedFailures() string {
	var lost, doubtful int64
	var lostAt, doubtfulAt ir.Pos
	for _, end := range p.ends {
		if end.FailedWrites == 0 {
			continue
		}
		switch at, blind, checked := end.blindWrite(); {
		case blind && checked:
			doubtful, doubtfulAt = doubtful+end.FailedWrites, at
		case blind:
			lost, lostAt = lost+end.FailedWrites, at
		}
	}
	switch {
	case lost > 0:
		return fmt.Sprintf("pipe %s: %s lost: the write at %s found the pipe full, and nothing checks its status",
			p.spec.Name, human.Count(lost, "packet"), lostAt)
	case doubtful > 0:
		return fmt.Sprintf("pipe %s: packets may be lost: %s found the pipe full, and nothing checks the status of the one at %s",
			p.spec.Name, human.Count(doubtful, "write"), doubtfulAt)
	}
	return ""
}

// blindWrite finds a write to the pipe that may fail and whose status is unused, and says whether
// that of another is used.
func (end *pipeEnd) blindWrite() (at ir.Pos, blind, checked bool) {
	for _, b := range end.event.launch.Call.Kernel.Blocks {
		for i, v := range b.Values {
			call := ir.PipeCall(v.Imm)
			if v.Op != ir.OpPipe || v.Blocking || call != ir.PipeWrite && call != ir.PipeReserveWrite {
				continue
			}
			handle := v.Args[0]
			known := handle.Op == ir.OpParam || handle.Op == ir.OpConst
			switch {
			case known && end.event.uses[handle.Imm].pipe != end.pipe:
			case i+1 < len(b.Values) && b.Values[i+1].Op == ir.OpExtract:
				checked = true
			default:
				at, blind = v.Pos, true
			}
		}
	}
	return at, blind, checked
}
