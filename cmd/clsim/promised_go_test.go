package main

import (
	"errors"
	"go/constant"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

func isInternal(path string) bool {
	return strings.HasPrefix(path, "clsim/") && strings.Contains(path+"/", "/internal/")
}

// goAPI lists what the packages that users can import export.
func (p *promises) goAPI(t *testing.T) {
	all, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedFiles}, "clsim/...")
	must(t, err)
	var paths []string
	for _, pkg := range all {
		if pkg.Name == "main" || isInternal(pkg.PkgPath) || len(pkg.GoFiles) == 0 {
			continue
		}
		paths = append(paths, pkg.PkgPath)
		// go test caches a pass until a file that the test itself has opened changes.
		_, errFiles := os.ReadDir(pkg.Dir)
		_, errNeighbours := os.ReadDir(filepath.Dir(pkg.Dir))
		must(t, errors.Join(errFiles, errNeighbours))
	}
	public, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, paths...)
	must(t, err)
	if packages.PrintErrors(public) > 0 {
		t.Fatal("the packages do not compile")
	}
	api := goListing{promises: p, reached: map[string]bool{}}
	for _, pkg := range public {
		for _, name := range pkg.Types.Scope().Names() {
			if token.IsExported(name) {
				api.object(pkg.Types.Scope().Lookup(name))
			}
		}
	}
}

type goListing struct {
	*promises
	reached map[string]bool
}

func (l goListing) object(o types.Object) {
	name := fullName(o)
	switch o := o.(type) {
	case *types.Const:
		if o.Val().Kind() == constant.String {
			l.add("go %s const %s = %s", name, spell(o.Type()), o.Val().ExactString())
		} else {
			l.add("go %s const %s", name, spell(o.Type()))
		}
	case *types.Var:
		l.add("go %s var %s", name, spell(o.Type()))
	case *types.Func:
		l.add("go %s %s", name, spell(o.Type()))
	case *types.TypeName:
		if o.IsAlias() {
			l.add("go %s = %s", name, spell(types.Unalias(o.Type())))
			l.reach(o.Type())
		} else {
			l.members(name, o.Type())
		}
	}
}

func (l goListing) members(name string, t types.Type) {
	if s, ok := t.Underlying().(*types.Struct); ok {
		l.add("go %s type struct", name)
		for f := range s.Fields() {
			switch {
			case f.Exported() && f.Embedded():
				l.add("go %s.%s embedded %s", name, f.Name(), spell(f.Type()))
			case f.Exported():
				l.add("go %s.%s field %s", name, f.Name(), spell(f.Type()))
			case f.Embedded():
				l.promoted(name, f.Type())
				continue
			default:
				continue
			}
			l.reach(f.Type())
		}
	} else {
		l.add("go %s type %s", name, spell(t.Underlying())) // an interface in one line, as a new method breaks its implementers
	}
	for m := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if m.Obj().Exported() && strings.HasPrefix(m.Obj().Pkg().Path(), "clsim/") {
			l.add("go %s.%s %s", name, m.Obj().Name(), spell(m.Obj().Type()))
		}
	}
}

// promoted lists what a struct gets from an unexported one that it embeds.
func (l goListing) promoted(name string, t types.Type) {
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if _, ok := t.Underlying().(*types.Struct); ok {
		l.members(name, t)
	}
}

// reach lists the types that users cannot name, but whose members they get at through a field or an alias.
func (l goListing) reach(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		o := t.Obj()
		if o.Pkg() == nil || !isInternal(o.Pkg().Path()) && o.Exported() || l.reached[fullName(o)] {
			return
		}
		l.reached[fullName(o)] = true
		l.members(fullName(o), t)
	case interface{ Elem() types.Type }:
		l.reach(t.Elem())
	}
}

func shortPath(pkg *types.Package) string { return strings.TrimPrefix(pkg.Path(), "clsim/") }

func fullName(o types.Object) string { return shortPath(o.Pkg()) + "." + o.Name() }

// spell leaves out the names of a function's parameters, which are free to change.
func spell(t types.Type) string {
	unnamed := func(list *types.Tuple) *types.Tuple {
		vars := slices.Collect(list.Variables())
		for i, v := range vars {
			vars[i] = types.NewParam(token.NoPos, nil, "", v.Type())
		}
		return types.NewTuple(vars...)
	}
	if s, ok := t.(*types.Signature); ok && s.TypeParams().Len() == 0 {
		t = types.NewSignatureType(nil, nil, nil, unnamed(s.Params()), unnamed(s.Results()), s.Variadic())
	}
	return types.TypeString(t, shortPath)
}
