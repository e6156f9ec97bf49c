package host

import (
	"errors"
	"fmt"
	"slices"

	"clsim/configs"
	"clsim/mem"
	"clsim/mem/cache"
	"clsim/mem/dram"
	"clsim/pipes"
	"clsim/sim"
)

// route follows the names from next down to a memory.
func (p *processor) route(hw *configs.Hardware, next string) error {
	for len(p.caches) <= len(hw.Caches) {
		p.memory = slices.IndexFunc(hw.Memories, func(m configs.Memory) bool { return m.Name == next })
		if p.memory >= 0 {
			return nil
		}
		i := slices.IndexFunc(hw.Caches, func(c configs.Cache) bool { return c.Name == next })
		if i < 0 {
			break
		}
		p.caches, next = append(p.caches, i), hw.Caches[i].Next
	}
	return errors.New("its caches do not lead to a memory")
}

// checkHardware catches what a caller may have changed since package configs checked the file.
func checkHardware(hw *configs.Hardware) error {
	if hw == nil || len(hw.Devices) == 0 {
		return errors.New("there is no device")
	}
	for _, c := range hw.Caches {
		if err := c.Params.Check(); err != nil {
			return fmt.Errorf("cache %s: %w", c.Name, err)
		}
	}
	for _, m := range hw.Memories {
		if err := m.Params.Check(); err != nil {
			return fmt.Errorf("memory %s: %w", m.Name, err)
		}
	}
	return nil
}

// assemble builds the devices, caches and memories, and joins each device to the host.
func (m *Machine) assemble() error {
	hw := m.hardware
	if err := checkHardware(hw); err != nil {
		return err
	}
	for _, d := range hw.Devices {
		p, err := newProcessor(d)
		if err == nil {
			err = p.route(hw, d.Next)
		}
		if err != nil {
			return fmt.Errorf("device %s: %w", d.Name, err)
		}
		m.devices = append(m.devices, p)
	}
	m.capacity = min(hw.Memories[m.devices[0].memory].Params.Size, addressableBytes)

	system := newMemorySystem(hw, m.devices, m.engine)
	m.memories = system.memories
	for i, p := range m.devices {
		p.domain = m.engine.NewDomain(fmt.Sprintf("Device[%d]", i), p.clock)
		p.model = p.build(system)
		if fifos := hw.Devices[i].FIFOs; fifos != nil {
			p.chip = chip{params: *fifos, fabric: pipes.NewFabric(*fifos, p.domain.Time(1))}
		}
		p.commands = sim.NewLink(fmt.Sprintf("Commands[%d]", i), m.domain, p.domain, (*Event).start)
		p.completions = sim.NewLink(fmt.Sprintf("Completions[%d]", i), p.domain, m.domain, m.complete)
	}
	return nil
}

// A memorySystem hands out ports, and builds the caches behind them as they are needed.
type memorySystem struct {
	levels   []level
	memories []*dram.Memory
}

type level struct {
	params             cache.Params
	shared             *cache.Cache
	clients, connected int
}

func newMemorySystem(hw *configs.Hardware, devices []*processor, engine *sim.Engine) *memorySystem {
	s := &memorySystem{levels: make([]level, len(hw.Caches))}
	for i, m := range hw.Memories {
		s.memories = append(s.memories, dram.New(m.Params, i, engine, fmt.Sprintf("Dram[%d]", i)))
	}
	for _, p := range devices {
		clients := p.units
		for _, i := range p.caches {
			l := &s.levels[i]
			l.params = hw.Caches[i].Params
			counted := l.clients > 0
			if l.clients += clients; counted {
				break // as a client of the levels below, by an earlier device
			}
			if !l.params.Private {
				clients = 1
			}
		}
	}
	return s
}

// connect gives one more client a port to the rest of a device's way to memory. A cache that
// several devices share is scheduled in the domain of the first.
func (s *memorySystem) connect(p *processor, caches []int) mem.Port {
	if len(caches) == 0 {
		return s.memories[p.memory]
	}
	l := &s.levels[caches[0]]
	build := func() *cache.Cache { return cache.New(l.params, caches[0], p.domain, s.connect(p, caches[1:])) }
	if l.params.Private {
		return build().Port(0, 1)
	}
	if l.shared == nil {
		l.shared = build()
	}
	l.connected++
	return l.shared.Port(l.connected-1, l.clients)
}

// unitPorts gives each of a device's compute units its own way to memory.
func (s *memorySystem) unitPorts(p *processor) []mem.Port {
	ports := make([]mem.Port, p.units)
	for unit := range ports {
		ports[unit] = s.connect(p, p.caches)
	}
	return ports
}

// loadPorts gives a device the port behind its private caches, and a way to build as many instances
// of those as it has loads that need one. That is nil if there are none.
func (s *memorySystem) loadPorts(p *processor) (direct mem.Port, cached func() mem.Port) {
	private := 0
	for private < len(p.caches) && s.levels[p.caches[private]].params.Private {
		private++
	}
	direct = s.connect(p, p.caches[private:])
	if private == 0 {
		return direct, nil
	}
	return direct, func() mem.Port {
		port := direct
		for _, i := range slices.Backward(p.caches[:private]) {
			port = cache.New(s.levels[i].params, i, p.domain, port).Port(0, 1)
		}
		return port
	}
}

// peakBandwidth is the bytes a second that a memory's data buses could carry.
func peakBandwidth(p *dram.Params) float64 {
	return float64(p.Clock) * float64(p.Channels) * float64(p.BurstBytes) / float64(p.BurstCycles)
}
