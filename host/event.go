package host

import (
	"errors"
	"fmt"
	"slices"

	"clsim/internal/device"
	"clsim/sim"
)

// An Event stands for a command, so that the host and other commands can wait for its end.
type Event struct {
	queue    *Queue
	serial   int    // in the order of enqueueing
	what     string // describes a command that is no launch
	stage    stage
	measured bool

	queuedAt, startedAt, endedAt sim.Time

	buffers  []bufferUse
	images   []*Image
	gathered bool      // the moves that it needs have been started
	transfer *transfer // of a copy

	waitsFor  []dependence // those that have not ended
	followers []*Event
	onEnd     []func()

	// The rest is a launch's.
	program *Program
	launch  device.Launch
	ordinal int       // among the launches of its name, from 1
	counted bool      // its traffic and pipe calls are: it is measured, or autorun beside one that is
	window  window    // of an autorun kernel
	uses    []pipeUse // by handle
	ends    []*pipeEnd
	folded  folded
}

// A stage is how far a command has got.
type stage uint8

const (
	queued    stage = iota // other commands must end first
	sent                   // it is on the way to its device
	delivered              // the device has it
	ended
)

// A dependence is a command that must end before another starts, and why.
type dependence struct {
	on    *Event
	cause cause
}

type cause uint8

const (
	serialDevice cause = iota
	sameQueue
	listedInAfter
	bufferMoving
	hostStep // only in advice: the wait is through a command that is no launch
)

// A State is how far a command has got.
type State uint8

// The states.
const (
	Queued State = iota
	Running
	Ended
)

// State changes only inside calls on the machine, such as Wait.
func (e *Event) State() State {
	switch {
	case e.stage == ended:
		return Ended
	case e.stage == queued || e.isLaunch() && !e.launch.Stats.Started:
		return Queued
	}
	return Running
}

// Times are when a command that has ended was enqueued, started and ended, from the machine's start.
func (e *Event) Times() (enqueued, start, end sim.Time) { return e.queuedAt, e.startedAt, e.endedAt }

// OnEnd calls f at the instant that the command ends, before any that waits for it starts, or now if
// it has ended. F may use buffers' bytes and release things, but must not enqueue or run the machine.
func (e *Event) OnEnd(f func()) {
	if e.stage == ended {
		f()
	} else {
		e.onEnd = append(e.onEnd, f)
	}
}

func (e *Event) isLaunch() bool { return e.program != nil }

// title tells a launch from others of its name.
func (e *Event) title() string {
	switch {
	case !e.isLaunch():
		return e.what
	case e.queue.machine.named[e.launch.Name] == 1:
		return e.launch.Name
	}
	return fmt.Sprintf("%s #%d", e.launch.Name, e.ordinal)
}

func (m *Machine) checkEvents(events []*Event) error {
	if slices.ContainsFunc(events, func(e *Event) bool { return e == nil || e.queue.machine != m }) {
		return errors.New("it waits for an event that is not of this machine")
	}
	return nil
}

// submit puts a command that has passed its checks at the end of its queue.
func (e *Event) submit(after []*Event) {
	q, m := e.queue, e.queue.machine
	m.commands++
	e.serial, e.queuedAt = m.commands, m.engine.Now()
	if m.unfinished++; !e.isLaunch() {
		m.others[e] = true
	}
	for _, use := range e.buffers {
		use.block.users++
	}
	e.dependOn(q.last, sameQueue)
	for _, earlier := range after {
		e.dependOn(earlier, listedInAfter)
	}
	q.last = e
	m.release(e)
}

func (e *Event) dependOn(earlier *Event, why cause) {
	if earlier != nil && earlier.stage != ended {
		e.waitsFor = append(e.waitsFor, dependence{earlier, why})
		earlier.followers = append(earlier.followers, e)
	}
}

// release starts those of the commands that wait for nothing. Some end at once and release others,
// which therefore take their turn in a list, however long the chain.
func (m *Machine) release(events ...*Event) {
	busy := len(m.ready) > 0
	if m.ready = append(m.ready, events...); busy {
		return
	}
	for ; len(m.ready) > 0; m.ready = m.ready[1:] {
		if e := m.ready[0]; e.stage == queued && len(e.waitsFor) == 0 {
			e.begin()
		}
	}
	m.ready = nil
}

func (e *Event) begin() {
	if !e.gathered {
		if e.gather(); len(e.waitsFor) > 0 {
			return
		}
	}
	e.startedAt = e.queue.machine.engine.Now()
	switch {
	case !e.isLaunch() && e.transfer == nil:
		e.end()
	case e.isLaunch():
		e.startAutorun()
		e.send()
	default:
		e.stage = delivered
		e.transfer.start()
	}
}

func (e *Event) end() {
	m := e.queue.machine
	e.stage, e.endedAt = ended, m.engine.Now()
	e.leaveBuffers()
	if e.isLaunch() {
		e.endLaunch()
	}
	for _, f := range e.onEnd {
		f()
	}
	e.onEnd = nil
	followers := e.followers
	e.followers, e.waitsFor, e.transfer = nil, nil, nil
	for _, next := range followers {
		next.waitsFor = slices.DeleteFunc(next.waitsFor, func(d dependence) bool { return d.on == e })
	}
	m.release(followers...)
	delete(m.others, e)
	m.unfinished--
	if m.done != nil && m.done() {
		m.pause() // write-backs still under way must not delay a later launch
	}
}
