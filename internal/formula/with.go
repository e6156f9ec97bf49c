package formula

import (
	"maps"
	"slices"

	"clsim/internal/scalar"
)

// With is a copy of the scope that has one more name, or a new value for it.
func (s *Scope) With(name string, value int) Scope {
	wider := Scope{Names: s.Names, values: map[string]Value{}}
	if !slices.Contains(s.Names, name) {
		wider.Names = append(slices.Clip(s.Names), name)
	}
	maps.Copy(wider.values, s.values)
	wider.values[name] = Value{number: scalar.Int(int64(value))}
	return wider
}
