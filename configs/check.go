package configs

import (
	"errors"
	"slices"

	"clsim/internal/nearest"
	"clsim/internal/param"
	"clsim/internal/yamlfile"
	"clsim/pipes"
)

func (s *stack) check(h *Hardware) error {
	// The graph comes first: a misspelt name makes a new part, which is unused before it is incomplete.
	if err := s.checkGraph(h); err != nil {
		return err
	}
	if name := h.DefaultDevice; name != "" && !slices.Contains(s.names[devices], name) {
		return s.origins["default_device"].Errorf("no device is named %q; %s", name, nearest.Hint(name, s.names[devices]))
	}
	for _, p := range h.parts() {
		if err := p.model.Check(); err != nil {
			return s.place(p.path(), err)
		}
	}
	for _, d := range h.Devices {
		if d.FIFOs == nil {
			continue
		}
		if err := d.FIFOs.Check(); err != nil {
			return s.place(devices+"."+d.Name+".fifos", err)
		}
	}
	for _, m := range h.Memories {
		if m.Link == nil {
			continue
		}
		if err := m.Link.Check(); err != nil {
			return s.place(memories+"."+m.Name+".link", err)
		}
	}
	if h.Pipes.Protocol != "" {
		var c param.Checker
		if c.OneOf("protocol", h.Pipes.Protocol, pipes.Streaming, pipes.AMD, pipes.Intel); c.Err() != nil {
			return s.place("pipes", c.Err())
		}
	}
	return nil
}

// place puts a model's complaint at the line that gave the value.
func (s *stack) place(owner string, err error) error {
	latest := s.origins[owner]
	complaint, ok := errors.AsType[*param.Error](err)
	if !ok {
		return latest.Errorf("%w", err)
	}
	path, problem := owner+"."+yamlfile.Fold(complaint.Key), complaint.Problem
	if name := nearest.Name(complaint.Got, complaint.Valid); name != "" {
		problem += "; " + nearest.Hint(complaint.Got, complaint.Valid)
	}
	origin := s.origins[path]
	switch {
	case origin == nil:
		return latest.Pos.Errorf("%s: the key %q is missing: without it, it %s", owner, complaint.Key, problem)
	case origin.Pos.File != latest.Pos.File:
		// The value may be right and another key's change what made it impossible.
		return origin.Pos.Errorf("%s %s; %s is changed at %v", path, problem, owner, latest.Pos)
	}
	return origin.Pos.Errorf("%s %s", path, problem)
}
