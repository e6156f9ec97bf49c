package sizing

import "clsim/host"

// Delivered is the packets that a run's launches and the outside world read. Autorun kernels do not
// count: they have no end, so they read as far ahead as the pipes after them allow.
func Delivered(r *host.Result) int64 {
	packets := r.Summary.PacketsRead
	for i := range r.Launches {
		if l := &r.Launches[i]; l.Autorun {
			for _, p := range l.Pipes {
				packets -= p.Read
			}
		}
	}
	return packets
}
