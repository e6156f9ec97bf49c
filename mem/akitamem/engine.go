package akitamem

import (
	"errors"
	"math"
	"slices"

	akita "github.com/sarchlab/akita/v3/sim"

	"clsim/sim"
)

// An engine runs a component's events in a clock domain that ticks every femtosecond. Those of one
// instant run in the order in which they were scheduled, the secondary ones last, so runs repeat.
type engine struct {
	akita.HookableBase
	domain *sim.Domain
	now    akita.VTimeInSec // of the latest event, exactly as the component gave it
	due    map[sim.Cycle][]akita.Event
}

func newEngine(e *sim.Engine, name string) *engine {
	return &engine{domain: e.NewDomain(name, sim.Hz(sim.Second)), due: map[sim.Cycle][]akita.Event{}}
}

func (e *engine) CurrentTime() akita.VTimeInSec { return e.now }

func (e *engine) Schedule(event akita.Event) {
	at := max(sim.Cycle(math.Round(float64(event.Time())*float64(sim.Second))), e.domain.Now())
	if _, asked := e.due[at]; !asked {
		e.domain.Schedule(at, e)
	}
	e.due[at] = append(e.due[at], event)
}

// Wake runs the events of this instant.
func (e *engine) Wake() {
	at := e.domain.Now()
	for len(e.due[at]) > 0 {
		i := max(0, slices.IndexFunc(e.due[at], func(event akita.Event) bool { return !event.IsSecondary() }))
		event := e.due[at][i]
		e.due[at], e.now = slices.Delete(e.due[at], i, i+1), event.Time()
		e.InvokeHook(akita.HookCtx{Domain: e, Pos: akita.HookPosBeforeEvent, Item: event})
		_ = event.Handler().Handle(event) // as Akita's own engines do
		e.InvokeHook(akita.HookCtx{Domain: e, Pos: akita.HookPosAfterEvent, Item: event})
	}
	delete(e.due, at)
}

// call runs f as an event.
func (e *engine) call(at akita.VTimeInSec, f func()) {
	now := akita.VTimeInSec(e.domain.Engine().Now().Seconds())
	e.Schedule(akita.NewEventBase(max(at, now), handler(f)))
}

type handler func()

func (f handler) Handle(akita.Event) error {
	f()
	return nil
}

// The machine decides when the engine runs, and may go on after any stop, so the rest of akita.Engine
// has no effect.

func (*engine) Run() error { return errors.New("a mounted component's engine is run by its machine") }
func (*engine) Pause()     {}
func (*engine) Continue()  {}
func (*engine) Finished()  {}

func (*engine) RegisterSimulationEndHandler(akita.SimulationEndHandler) {}
