package workload

import (
	"cmp"
	"errors"
	"slices"

	"clsim/host"
	"clsim/internal/param"
)

// A need is a pipe in use, as the kernels ask for it.
type need struct {
	host.PipeSpec      // with Packets from the source
	sized         bool // the source gives a depth
}

// needs lists the pipes that some launch takes, and then the channels. The first launch to use a
// pipe gives it its device and its packets' size, and the host holds the others to them.
func (p *player) needs() ([]*need, error) {
	arguments, channels := map[string]*need{}, map[*host.Channel]*need{}
	for i, l := range p.Launches {
		for j, param := range p.kernels[i].Params() {
			if name := l.Args[j].Pipe; param.Kind == host.ReadPipeParam || param.Kind == host.WritePipeParam {
				n := cmp.Or(arguments[name], &need{PipeSpec: host.PipeSpec{Name: name, Device: l.Device}})
				arguments[name], n.PacketBytes = n, cmp.Or(n.PacketBytes, param.Size)
				if param.Depth != nil {
					n.sized, n.Packets = true, max(n.Packets, *param.Depth)
				}
			}
		}
		for _, c := range p.kernels[i].Channels() {
			if channels[c] == nil {
				channels[c] = &need{host.PipeSpec{Name: c.Name, Channel: c, PacketBytes: c.PacketBytes, Packets: c.Depth, Device: l.Device}, true}
			}
		}
	}
	var needs []*need
	declared := p.built.Channels()
	for _, entry := range p.Pipes {
		n := arguments[entry.Name]
		switch {
		case n != nil && slices.ContainsFunc(declared, func(c *host.Channel) bool { return covers(entry.Name, c.Name) }):
			return nil, entry.at.Errorf("a launch takes this pipe as an argument, but the source has a channel of the same name; rename one")
		case n != nil:
			needs = append(needs, n)
		case len(declared) > 0 && !p.mentioned[entry.Name]:
			if err := p.checkName(&entry, p.built); err != nil {
				return nil, err
			}
		}
	}
	for _, c := range declared {
		if n := channels[c]; n != nil {
			needs = append(needs, n)
		}
	}
	return needs, nil
}

func (p *player) makePipe(n *need, own Pipe) error {
	spec := n.PipeSpec
	spec.PacketBytes, spec.Placement, spec.Protocol = max(spec.PacketBytes, 1), own.Placement, own.Protocol
	switch depth, tried := p.depths[n.Name]; {
	case tried:
		spec.Packets = depth
	case own.keys["packets"] != nil:
		spec.Packets = own.Packets
	case own.keys["size"] != nil:
		if spec.Packets = int(own.Size) / spec.PacketBytes; spec.Packets == 0 {
			return own.keys["size"].Errorf("%d bytes do not hold one of %s's packets of %d bytes", int64(own.Size), n.Name, spec.PacketBytes)
		}
	case !n.sized:
		return own.at.Errorf("pipe %s has no capacity; give it packets or size", n.Name)
	}
	pipe, err := p.machine.NewPipe(spec)
	if err != nil {
		at := cmp.Or(own.keys["packets"], own.keys["size"], own.at)
		if complaint, ok := errors.AsType[*param.Error](err); ok {
			at = cmp.Or(own.keys[complaint.Key], at)
		}
		return at.Errorf("%w", err)
	}
	p.pipes[n.Name] = pipe
	return nil
}
