package capture

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"clsim/internal/lazy"
	"clsim/internal/session"
)

var includes = lazy.Regexp(`#\s*include`)

// writeSources gives the workload's source and options. A workload has one program, so where the
// host had several, or a source needs headers, it runs their IR, and the sources are there to read.
func (r *Recorder) writeSources() (files []string, options string) {
	var programs []*session.Binary
	for _, s := range r.steps {
		if s.Kind == Kernel {
			p := s.Launch.Program
			i := slices.IndexFunc(programs, func(q *session.Binary) bool { return p == q || p.IR == q.IR })
			if i < 0 {
				i, programs = len(programs), append(programs, p)
			}
			s.Launch.Program, s.Launch.kernel = programs[i], s.Launch.Kernel.Name()
		}
	}
	whole := len(programs) == 1 && programs[0].Sources != nil && !programs[0].Linked
	for _, p := range programs {
		for _, f := range p.Sources {
			extension := filepath.Ext(f.Name)
			name := sourceFolder + "/" + r.unique(strings.TrimSuffix(filepath.Base(f.Name), extension), "~") + extension
			r.write(name, []byte(f.Text))
			files, whole = append(files, name), whole && !includes().MatchString(f.Text)
		}
	}
	if whole {
		return files, programs[0].Options
	}
	files = nil
	taken := map[string]bool{}
	for i, p := range programs {
		files = append(files, fmt.Sprintf("%s/built%d.ll", sourceFolder, i))
		r.write(files[i], []byte(r.renameClashes(p, i, taken)))
	}
	return files, ""
}

var (
	definition = lazy.Regexp(`(?m)^define [^@\n]*spir_kernel [^@\n]*@([\w.$]+)\(|^@([\w.$]+) = (?:dso_local )?(?:local_unnamed_addr )?addrspace\(1\) global`)
	reference  = lazy.Regexp(`@[\w.$]+`)
)

// renameClashes keeps a program's kernels and variables apart from those of the programs before it.
func (r *Recorder) renameClashes(p *session.Binary, number int, taken map[string]bool) string {
	renamed, own := map[string]string{}, map[string]bool{}
	for _, match := range definition().FindAllStringSubmatch(p.IR, -1) {
		name := match[1] + match[2]
		for taken[name] {
			name += fmt.Sprint("_", number)
		}
		renamed[match[1]+match[2]], own[name] = name, true
	}
	for name := range own {
		taken[name] = true
	}
	for _, s := range r.steps {
		if s.Kind == Kernel && s.Launch.Program == p && renamed[s.Launch.kernel] != "" {
			s.Launch.kernel = renamed[s.Launch.kernel]
		}
	}
	return reference().ReplaceAllStringFunc(p.IR, func(symbol string) string {
		if name := renamed[symbol[1:]]; name != "" {
			return "@" + name
		}
		return symbol
	})
}
