package host

import (
	"cmp"
	"fmt"
	"slices"

	"clsim/internal/device"
	"clsim/sim"
)

// A Queue runs its launches one after another. Those of different queues overlap where the
// device lets them; a device that runs one kernel at a time takes them as they were enqueued.
type Queue struct {
	machine *Machine
	device  *processor
	last    *Event
}

// NewQueue makes a queue on the named device, or on the first if the name is empty.
func (m *Machine) NewQueue(device string) (*Queue, error) {
	p, err := m.findDevice(device)
	if err != nil {
		return nil, err
	}
	return &Queue{machine: m, device: p}, nil
}

// An Event stands for an enqueued launch, so that others can wait for its end.
type Event struct {
	queue    *Queue
	program  *Program
	launch   device.Launch
	ordinal  int // among the launches of its name, from 1
	measured bool
	counted  bool      // its traffic and pipe calls are: it is measured, or autorun beside one that is
	window   window    // of an autorun kernel
	uses     []pipeUse // by handle
	ends     []*pipeEnd
	stage    stage

	waitsFor  []dependence // those that have not ended
	followers []*Event
}

// A stage is how far a launch has got.
type stage uint8

const (
	queued    stage = iota // other launches must end first
	sent                   // its command is on the way
	delivered              // the device has it
	ended
)

// A dependence is a launch that must end before another starts, and why.
type dependence struct {
	on    *Event
	cause cause
}

type cause uint8

const (
	serialDevice cause = iota
	sameQueue
	listedInAfter
)

// Enqueue checks a launch and puts it on the queue. It keeps nothing of l's slices.
func (q *Queue) Enqueue(l Launch) (*Event, error) {
	if l.Kernel == nil {
		return nil, fmt.Errorf("launch %q has no kernel", l.Name)
	}
	m := q.machine
	e := q.newEvent(l)
	if err := e.prepare(l); err != nil {
		return nil, fmt.Errorf("launch %s: %w", e.launch.Name, err)
	}
	autorun, err := q.prepareAutorun(e.program)
	if err == nil {
		err = q.device.fitKernels(append(autorun, e))
	}
	if err != nil {
		return nil, fmt.Errorf("launch %s: %w", e.launch.Name, err)
	}
	for _, a := range autorun {
		a.register()
		q.device.autorun[e.program] = append(q.device.autorun[e.program], a)
	}
	e.register()
	m.unfinished++
	if e.measured {
		m.toMeasure++
	}
	m.groups += e.groups()

	if q.device.concurrency == 1 {
		e.dependOn(q.device.last, serialDevice)
	}
	e.dependOn(q.last, sameQueue)
	for _, earlier := range l.After {
		e.dependOn(earlier, listedInAfter)
	}
	q.last, q.device.last = e, e
	e.sendIfReady()
	return e, nil
}

func (q *Queue) newEvent(l Launch) *Event {
	e := &Event{queue: q, program: l.Kernel.program, measured: !l.Unmeasured, counted: !l.Unmeasured}
	e.launch = device.Launch{
		Name: cmp.Or(l.Name, l.Kernel.Name()), MaxGroups: l.MaxGroups, Account: q.machine.newAccount(),
		Done: func(fault error) { q.device.completions.Send(completion{e, fault}) },
	}
	return e
}

// register makes a launch that has passed its checks one of the machine's.
func (e *Event) register() {
	m := e.queue.machine
	e.launch.ID = len(m.events)
	m.events = append(m.events, e)
	m.named[e.launch.Name]++
	e.ordinal = m.named[e.launch.Name]
	e.openPipes()
}

func (e *Event) dependOn(earlier *Event, why cause) {
	if earlier != nil && earlier.stage != ended {
		e.waitsFor = append(e.waitsFor, dependence{earlier, why})
		earlier.followers = append(earlier.followers, e)
	}
}

func (e *Event) sendIfReady() {
	if e.stage == queued && len(e.waitsFor) == 0 {
		e.startAutorun()
		e.send()
	}
}

func (e *Event) send() {
	e.stage = sent
	m := e.queue.machine
	m.active = append(m.active, e)
	e.queue.device.commands.Send(e)
}

// start runs in the device's domain when the launch's command arrives.
func (e *Event) start() {
	e.stage = delivered
	if !e.launch.Autorun {
		e.usePipes(1)
	}
	e.queue.device.domain.StartTask(e.task())
	e.queue.device.model.Start(&e.launch)
}

// title tells the launch from others of its name.
func (e *Event) title() string {
	if e.queue.machine.named[e.launch.Name] == 1 {
		return e.launch.Name
	}
	return fmt.Sprintf("%s #%d", e.launch.Name, e.ordinal)
}

func (e *Event) task() sim.Task {
	return sim.Task{Kind: "launch", ID: e.launch.ID, What: e.launch.Name}
}

// A completion is a device's message that a launch has ended or faulted.
type completion struct {
	event *Event
	fault error
}

// complete runs in the host's domain when a completion arrives.
func (m *Machine) complete(c completion) {
	e, fault := c.event, c.fault
	if fault == nil {
		fault = e.closePipes()
	}
	if fault != nil {
		m.halt(e, fault)
		return
	}
	e.stage = ended
	e.queue.device.domain.EndTask(e.task())
	m.active = slices.DeleteFunc(m.active, func(a *Event) bool { return a == e })
	m.groupsEnded += e.groups()
	if e.measured {
		if m.toMeasure--; m.toMeasure == 0 {
			m.closeWindows()
		}
	}
	for _, next := range e.followers {
		next.waitsFor = slices.DeleteFunc(next.waitsFor, func(d dependence) bool { return d.on == e })
		next.sendIfReady()
	}
	e.followers = nil
	if m.unfinished--; m.unfinished == 0 {
		m.engine.Stop() // write-backs still under way must not delay a later launch
	}
}
