package host

import (
	"slices"

	"clsim/sim"
)

// runEngine is the engine's RunUntil, but lets a device that works alone take its short cuts.
func (m *Machine) runEngine(last sim.Time) {
	if len(m.active) > 0 {
		if p := m.active[0].queue.device; p.sprinter != nil && m.worksAlone(p) {
			p.sprinter.Sprint(last, func(until sim.Time) bool {
				m.engine.RunUntil(until)
				return !m.paused && !m.engine.Idle() && m.worksAlone(p)
			})
		}
	}
	if !m.paused {
		m.engine.RunUntil(last)
	}
}

// worksAlone reports that nothing outside a device will happen until one of its launches ends.
func (m *Machine) worksAlone(p *processor) bool {
	return m.copying == 0 && !slices.ContainsFunc(m.active, func(e *Event) bool { return e.queue.device != p })
}
