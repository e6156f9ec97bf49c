package yamlfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// Limits on one file, far above real use.
const (
	MaxBytes = 1 << 20
	maxDepth = 64
	maxNodes = 200_000 // with aliases expanded
	maxKeys  = 20_000  // the parser's time grows with the square of a map's length
)

// Parse reads the one document of a file, which must be a map. Its keys that start with "x-"
// only hold anchors, and are dropped.
func Parse(file, text string) (*Node, error) {
	root, err := parse(text, func(line int) Pos { return Pos{file, line} })
	if err != nil {
		return nil, err
	}
	if root.Kind == Empty {
		return nil, Pos{File: file}.Errorf("the file is empty")
	}
	root.Children = slices.DeleteFunc(root.Children, func(n *Node) bool { return strings.HasPrefix(Fold(n.Key), "x-") })
	return root, root.Want(Map)
}

// Setting reads the value of --set key=value. It is plain text unless it is null or starts
// with a bracket, a brace or a quote.
func Setting(key, value string) (*Node, error) {
	pos := Pos{File: fmt.Sprintf("--set %s=%.60s", key, value)}
	value = strings.TrimSpace(value)
	if value == "" || Fold(value) == "null" || strings.ContainsAny(value[:1], `~[{"'`) {
		return parse(value, func(int) Pos { return pos })
	}
	return &Node{Kind: Scalar, Pos: pos, Text: value}, nil
}

// Nest puts n under the keys, the first outermost.
func Nest(keys []string, n *Node) *Node {
	for _, key := range slices.Backward(keys) {
		outer := &Node{Kind: Map, Pos: n.Pos}
		n.Key = key
		outer.add(n)
		n = outer
	}
	return n
}

func parse(text string, at func(line int) Pos) (root *Node, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			root, err = nil, at(0).Errorf("this is not valid YAML (%v)", problem)
		}
	}()
	tokens := lexer.Tokenize(text)
	if line, err := checkLimits(tokens); err != nil {
		return nil, at(line).Errorf("%w", err)
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return nil, syntaxError(err, text, at)
	}
	root = &Node{Pos: at(1)}
	b := builder{at: at, anchors: map[string]*Node{}}
	for _, doc := range file.Docs {
		if _, directive := doc.Body.(*ast.DirectiveNode); doc.Body == nil || directive {
			continue
		}
		if root.Kind != Empty {
			return nil, b.pos(doc.Body).Errorf("a second YAML document starts here; a file holds one")
		}
		root.Pos = b.pos(doc.Body)
		if err := b.fill(root, doc.Body); err != nil {
			return nil, err
		}
	}
	return root, nil
}

// checkLimits runs before the parser, whose memory grows with the square of the nesting.
func checkLimits(tokens token.Tokens) (line int, err error) {
	var flow, keys int
	var indents []int
	for i, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			flow++
		case token.SequenceEndType, token.MappingEndType:
			flow = max(0, flow-1)
		case token.MappingValueType:
			keys++
			if flow == 0 && i > 0 {
				indents = indent(indents, tokens[i-1].Position.Column)
			}
		case token.SequenceEntryType, token.MappingKeyType:
			indents = indent(indents, t.Position.Column)
		}
		switch {
		case flow+len(indents) > maxDepth:
			return t.Position.Line, errTooDeep
		case keys > maxKeys:
			return t.Position.Line, fmt.Errorf("the file has more than the limit of %d keys", maxKeys)
		case i > 2*maxNodes:
			return t.Position.Line, errTooMany
		}
	}
	return 0, nil
}

var (
	errTooDeep = fmt.Errorf("values are nested deeper than the limit of %d levels", maxDepth)
	errTooMany = fmt.Errorf("with aliases expanded, the file has more than the limit of %d values", maxNodes)
)

// indent keeps the columns of the open block collections.
func indent(columns []int, column int) []int {
	open, _ := slices.BinarySearch(columns, column)
	return append(columns[:open], column)
}

func syntaxError(err error, text string, at func(int) Pos) error {
	located, ok := errors.AsType[yaml.Error](err)
	if !ok || located.GetToken() == nil {
		return at(0).Errorf("this is not valid YAML: %w", err)
	}
	lines := strings.Split(text, "\n")
	line := min(max(located.GetToken().Position.Line, 1), len(lines))
	source, hint := lines[line-1], ""
	switch {
	case strings.HasPrefix(strings.TrimLeft(source, " "), "\t"):
		hint = "; indent with spaces, not tabs"
	case strings.Contains(source, "${"):
		hint = "; inside [ ] or { }, a value with ${NAME} needs quotes"
	case strings.Contains(source, `"`) && strings.Contains(source, `\`):
		hint = "; a path with backslashes needs single quotes"
	}
	return at(line).Errorf("this is not valid YAML: %s%s", located.GetMessage(), hint)
}
