package workloads

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"clsim/configs"
	"clsim/host"
	"clsim/internal/param"
)

// An Outcome is what a run measured and what it left in the buffers.
type Outcome struct {
	Result *host.Result

	workload *Workload
	buffers  map[string]*host.Buffer
}

// Bytes are a buffer's final contents, or nil if there is none of that name.
func (o *Outcome) Bytes(buffer string) []byte {
	if b := o.buffers[buffer]; b != nil {
		return b.Bytes()
	}
	return nil
}

// Run plays the workload on a new machine and checks what it expects.
//
// If the simulated program fails, by a deadlock, a fault, a limit or an unmet expectation, Run
// returns the outcome together with a *host.Failure. With any other error the outcome is nil.
func Run(ctx context.Context, w *Workload, hw *configs.Hardware, opts host.Options) (*Outcome, error) {
	kernels, err := w.kernels()
	if err != nil {
		return nil, err
	}
	machine, err := host.NewMachine(hw, opts)
	if err != nil {
		return nil, err
	}
	p := player{
		Workload: w, machine: machine, kernels: kernels,
		buffers: map[string]*host.Buffer{}, pipes: map[string]*host.Pipe{},
	}
	// Filling comes last, so that a wrong launch is refused before memory is touched.
	for _, step := range []func() error{p.makeBuffers, p.makePipes, p.enqueue, p.fillBuffers} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	err = machine.Finish(ctx)
	o := &Outcome{Result: machine.Result(), workload: w, buffers: p.buffers}
	o.Result.Workload = w
	if err != nil {
		return o, err
	}
	if unmet := w.Unmet(o.Bytes); len(unmet) > 0 {
		o.Result.Summary.Status, o.Result.Message = host.Mismatch, strings.Join(unmet, "\n")
		return o, &host.Failure{Status: host.Mismatch, Message: o.Result.Message}
	}
	return o, nil
}

// kernels builds the program and returns each launch's kernel.
func (w *Workload) kernels() ([]*host.Kernel, error) {
	source := w.source
	if w.compiled != "" {
		source = host.Source{Files: []host.File{{Name: w.Name + ".ll", Text: w.compiled}}}
	}
	program, err := host.Build(source)
	if err != nil {
		return nil, w.sourceAt.Errorf("%w", err)
	}
	kernels := make([]*host.Kernel, len(w.Launches))
	for i := range w.Launches {
		if kernels[i], err = w.Launches[i].findKernel(program); err != nil {
			return nil, err
		}
	}
	return kernels, nil
}

// A player makes a workload's calls on one machine.
type player struct {
	*Workload
	machine *host.Machine
	kernels []*host.Kernel // by launch
	buffers map[string]*host.Buffer
	pipes   map[string]*host.Pipe
}

func (p *player) makeBuffers() error {
	for _, b := range p.Buffers {
		var err error
		if p.buffers[b.Name], err = p.machine.NewBuffer(b.Name, b.Size()); err != nil {
			return b.at.Errorf("%w", err)
		}
	}
	return nil
}

func (p *player) fillBuffers() error {
	for _, b := range p.Buffers {
		if err := b.Fill(p.buffers[b.Name].Bytes()); err != nil {
			return err
		}
	}
	return nil
}

// makePipes makes those that some launch takes. The first to use a pipe sets its packets' size,
// and the host holds the others to it.
func (p *player) makePipes() error {
	packetBytes := map[string]int{}
	for i, l := range p.Launches {
		for j, param := range p.kernels[i].Params() {
			if name := l.Args[j].Pipe; param.Kind == host.ReadPipeParam || param.Kind == host.WritePipeParam {
				packetBytes[name] = cmp.Or(packetBytes[name], param.Size)
			}
		}
	}
	for _, pipe := range p.Pipes {
		if size, used := packetBytes[pipe.Name]; used {
			if err := p.makePipe(pipe, max(size, 1)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *player) makePipe(pipe Pipe, packetBytes int) (err error) {
	packets := cmp.Or(pipe.Packets, int(pipe.Size)/packetBytes)
	if packets == 0 {
		return pipe.keys["size"].Errorf("%d bytes do not hold one of %s's packets of %d bytes", int64(pipe.Size), pipe.Name, packetBytes)
	}
	p.pipes[pipe.Name], err = p.machine.NewPipe(host.PipeSpec{
		Name: pipe.Name, PacketBytes: packetBytes, Packets: packets, Placement: pipe.Placement, Protocol: pipe.Protocol,
	})
	if err == nil {
		return nil
	}
	at := cmp.Or(pipe.keys["packets"], pipe.keys["size"])
	if complaint, ok := errors.AsType[*param.Error](err); ok {
		at = cmp.Or(pipe.keys[complaint.Key], at)
	}
	return at.Errorf("%w", err)
}

// A queue of the workload is a host queue on each device that it names, kept in one order.
type queue struct {
	devices map[string]*host.Queue
	last    *host.Queue
	event   *host.Event
}

func (p *player) enqueue() error {
	queues := map[string]*queue{}
	events := make([]*host.Event, len(p.Launches))
	for i, l := range p.Launches {
		launch, err := p.launch(l, p.kernels[i], events)
		if err != nil {
			return err
		}
		q := cmp.Or(queues[l.Queue], &queue{devices: map[string]*host.Queue{}})
		if q.devices[l.Device] == nil {
			if q.devices[l.Device], err = p.machine.NewQueue(l.Device); err != nil {
				return cmp.Or(l.keys["device"], l.at).Errorf("%w", err)
			}
		}
		if q.last != nil && q.last != q.devices[l.Device] {
			launch.After = append(launch.After, q.event)
		}
		queues[l.Queue], q.last = q, q.devices[l.Device]
		for range l.Repeat {
			if q.event, err = q.last.Enqueue(launch); err != nil {
				return l.at.Errorf("%w", err)
			}
		}
		events[i] = q.event
	}
	return nil
}

func (p *player) launch(l Launch, kernel *host.Kernel, events []*host.Event) (host.Launch, error) {
	launch := host.Launch{
		Name: l.Name, Kernel: kernel, Global: l.Global, Local: l.Local, Offset: l.Offset,
		Args: make([]host.Arg, len(l.Args)), MaxGroups: l.MaxGroups, Unmeasured: !l.Measure,
	}
	for _, earlier := range l.After {
		launch.After = append(launch.After, events[earlier])
	}
	for i, param := range kernel.Params() {
		switch a := l.Args[i]; {
		case param.Kind == host.ValueParam:
			data, err := a.Bytes(param)
			if err != nil {
				return launch, err
			}
			launch.Args[i] = host.Value(data)
		case a.Buffer != "":
			launch.Args[i] = p.buffers[a.Buffer]
		case a.Pipe != "":
			launch.Args[i] = p.pipes[a.Pipe]
		case a.Local != 0:
			launch.Args[i] = host.Local(a.Local)
		}
	}
	return launch, nil
}
