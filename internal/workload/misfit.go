package workload

import (
	"fmt"
	"slices"
	"strings"

	"clsim/host"
	"clsim/internal/scalar"
)

// misfits warns of buffers that a kernel reads as another scalar type. OpenCL allows that, but it is
// more often a slip. Bytes may stand for anything, and an integer's sign changes no bits.
func (p *player) misfits() (warnings []string) {
	for i, l := range p.Launches {
		for j, param := range p.kernels[i].Params() {
			wanted, isScalar := scalar.Named(strings.TrimSuffix(param.TypeName, "*"))
			b := p.Buffer(l.Args[j].Buffer)
			if param.Kind != host.BufferParam || !isScalar || b == nil || b.Image != nil || wanted.Size == 1 || b.element.Size == 1 ||
				wanted.Size == b.element.Size && (wanted.Kind == scalar.Floating) == (b.element.Kind == scalar.Floating) {
				continue
			}
			text := fmt.Sprintf("buffer %s holds %s, but kernel %s takes it as %s %s; its bits are not converted",
				b.Name, b.Type, l.Kernel, param.TypeName, param.Name)
			if !slices.Contains(warnings, text) {
				warnings = append(warnings, text)
			}
		}
	}
	return warnings
}
