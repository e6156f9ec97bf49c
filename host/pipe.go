package host

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"clsim/internal/opencl/ir"
	"clsim/mem"
	"clsim/pipes"
	"clsim/sim"
)

// A PipeSpec describes a pipe.
type PipeSpec struct {
	Name        string // unique in the machine; by default its number in the order of creation
	PacketBytes int
	Packets     int
	Placement   string // memory by default
	// Protocol is streaming, amd or intel. By default it is the hardware's, or if that names
	// none, streaming where kernels overlap and amd where they do not.
	Protocol string
}

// A Pipe carries packets between launches, and keeps them from one launch to the next.
type Pipe struct {
	machine *Machine
	spec    pipes.Spec
	model   *pipes.Pipe
	ends    []*pipeEnd

	// The time for which the pipe was full or empty counts only while measured launches use it.
	users       int
	full, empty sim.Time // less the model's own sums, while there are users
}

// NewPipe makes an empty pipe.
func (m *Machine) NewPipe(s PipeSpec) (*Pipe, error) {
	spec := pipes.Spec{
		Name: cmp.Or(s.Name, strconv.Itoa(len(m.pipes))), PacketBytes: s.PacketBytes, Packets: s.Packets,
		Placement: cmp.Or(s.Placement, pipes.Memory), Protocol: cmp.Or(s.Protocol, m.defaultProtocol()),
	}
	if slices.ContainsFunc(m.pipes, func(p *Pipe) bool { return p.spec.Name == spec.Name }) {
		return nil, fmt.Errorf("there is already a pipe named %s", spec.Name)
	}
	if err := spec.Check(); err != nil {
		return nil, fmt.Errorf("pipe %s: %w", spec.Name, err)
	}
	base, err := m.allocate(pipes.Footprint(spec))
	if err != nil {
		return nil, fmt.Errorf("pipe %s %w", spec.Name, err)
	}
	p := &Pipe{machine: m, spec: spec, model: pipes.New(spec, base)}
	m.pipes = append(m.pipes, p)
	return p, nil
}

func (m *Machine) defaultProtocol() string {
	if m.devices[0].concurrency == 1 {
		return cmp.Or(m.hardware.Pipes.Protocol, pipes.AMD)
	}
	return cmp.Or(m.hardware.Pipes.Protocol, pipes.Streaming)
}

func (p *Pipe) stats() pipes.Stats { return p.model.Stats(p.machine.engine.Now()) }

// addUsers notes that a measured launch starts (1) or stops (-1) using the pipe.
func (p *Pipe) addUsers(change int) {
	if p.users == 0 || p.users+change == 0 {
		now := p.stats()
		p.full -= sim.Time(change) * now.Full
		p.empty -= sim.Time(change) * now.Empty
	}
	p.users += change
}

func (p *Pipe) blockedTime() (full, empty sim.Time) {
	if p.users == 0 {
		return p.full, p.empty
	}
	now := p.stats()
	return p.full + now.Full, p.empty + now.Empty
}

// A pipeEnd is one launch's use of a pipe, through any number of arguments.
type pipeEnd struct {
	*pipes.End
	pipe          *Pipe
	event         *Event
	reads, writes bool
	packets       *mem.Account // the header's traffic goes to the launch's own account
}

func (e *Event) openPipes(args []Arg) {
	e.launch.Pipes = make([]*pipes.End, len(args))
	for i, arg := range args {
		if p, ok := arg.(*Pipe); ok {
			end := e.endOf(p)
			kind := e.launch.Call.Kernel.Params[i].Kind
			end.reads, end.writes = end.reads || kind == ir.ReadPipe, end.writes || kind == ir.WritePipe
			e.launch.Pipes[i] = end.End
		}
	}
}

func (e *Event) endOf(p *Pipe) *pipeEnd {
	if i := slices.IndexFunc(e.ends, func(end *pipeEnd) bool { return end.pipe == p }); i >= 0 {
		return e.ends[i]
	}
	end := &pipeEnd{pipe: p, event: e, packets: p.machine.newAccount()}
	end.End = p.model.Open(e.launch.Account, end.packets)
	e.ends, p.ends = append(e.ends, end), append(p.ends, end)
	return end
}

func (e *Event) usePipes(change int) {
	if e.measured {
		for _, end := range e.ends {
			end.pipe.addUsers(change)
		}
	}
}

func (e *Event) closePipes() error {
	for _, end := range e.ends {
		if err := end.Close(); err != nil {
			return err
		}
	}
	e.usePipes(-1)
	return nil
}
