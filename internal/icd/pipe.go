package icd

import (
	"fmt"

	"clsim/host"
	"clsim/internal/icd/cl"
)

// A pipe is made in the machine by the first launch to take it, whose device it then belongs to.
type pipe struct {
	spec    host.PipeSpec
	asked   int // the packets that the program asked for
	model   *host.Pipe
	machine *host.Machine // the model's
}

func (d *Driver) createPipe(c *context, flags uint64, packetBytes, packets uint32, properties address) (*memory, error) {
	const usual = cl.MEM_READ_WRITE | cl.MEM_HOST_NO_ACCESS
	size := int(packetBytes) * int(packets)
	switch {
	case flags&^usual != 0 || properties != 0 && load[uint64](properties) != 0:
		return nil, cl.INVALID_VALUE
	case size == 0 || packetBytes > maxPacketBytes:
		return nil, cl.INVALID_PIPE_SIZE
	case size > c.largestBuffer():
		return nil, cl.MEM_OBJECT_ALLOCATION_FAILURE
	}
	if flags == 0 {
		flags = usual
	}
	p := &pipe{spec: host.PipeSpec{Name: d.name(""), PacketBytes: int(packetBytes), Packets: int(packets)}, asked: int(packets)}
	m := &memory{context: c, kind: cl.MEM_OBJECT_PIPE, flags: flags, size: size, pipe: p}
	m.whole = m
	d.register(m, func() {
		if p.model != nil {
			p.model.Release()
		}
	}, c)
	return m, nil
}

// getPipeInfo gives the size that the program asked for, whatever a setting has made of it.
func (*Driver) getPipeInfo(m *memory, q query) error {
	if m.pipe == nil {
		return cl.INVALID_MEM_OBJECT
	}
	return q.from(answers{
		cl.PIPE_PACKET_SIZE: uint32(m.pipe.spec.PacketBytes),
		cl.PIPE_MAX_PACKETS: uint32(m.pipe.asked),
		cl.PIPE_PROPERTIES:  []byte{},
	})
}

// buildPipe makes the pipe in the machine, as the settings have it, unless that has been done.
func (d *Driver) buildPipe(p *pipe, dev *device) error {
	if p.machine == d.machine {
		return nil
	}
	spec, err := d.settings.Pipes.Apply(p.spec)
	if spec.Device = dev.name; err == nil {
		p.model, err = d.machine.NewPipe(spec)
	}
	if err != nil {
		return explained{cl.MEM_OBJECT_ALLOCATION_FAILURE, err}
	}
	p.machine = d.machine
	d.capture.AddPipe(spec)
	return nil
}

// buildChannels makes those that a launch brings into use.
func (d *Driver) buildChannels(k *kernel, dev *device) error {
	made := k.program.channels
	for _, c := range k.code.Channels() {
		if made[c] == nil {
			name := c.Name
			for copies := 2; d.channels[name]; copies++ { // as when a source is built twice
				name = fmt.Sprintf("%s #%d", c.Name, copies)
			}
			d.channels[name] = true
			made[c] = &pipe{spec: host.PipeSpec{Name: name, Channel: c, PacketBytes: c.PacketBytes, Packets: c.Depth}}
		}
		if err := d.buildPipe(made[c], dev); err != nil {
			return err
		}
	}
	return nil
}
