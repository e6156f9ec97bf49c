// Package manual reads the project's Markdown pages and runs the commands in them, for tests.
package manual

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// A Page is a Markdown file.
type Page struct {
	Name    string // its path from the root, with slashes
	Path    string
	Blocks  []Block
	Links   []string        // to pages and images
	Anchors map[string]bool // as a repository's host makes them from the headings
}

// A Block is fenced text, or code within a sentence.
type Block struct {
	Language string // or Inline
	Text     string
	Line     int
	Section  string // the heading above it
	Lead     string // the paragraph right before it
	Follows  bool   // another fenced block is right before it
}

// Inline is the language of code within a sentence.
const Inline = "inline"

// ReadAll reads every page under a folder.
func ReadAll(t *testing.T, root string) (pages []Page) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.IsDir() && (name == ".git" || name == "dist" || entry.Name() == "testdata"):
			return fs.SkipDir
		case strings.HasSuffix(name, ".md"):
			pages = append(pages, Read(t, root, name))
		}
		return err
	})
	if err != nil || len(pages) == 0 {
		t.Fatalf("found no pages in %s: %v", root, err)
	}
	return pages
}

// Read reads one page.
func Read(t *testing.T, root, name string) Page {
	t.Helper()
	p := Page{Name: name, Path: filepath.Join(root, name), Anchors: map[string]bool{}}
	source, err := os.ReadFile(p.Path)
	if err != nil {
		t.Fatal(err)
	}
	lineAt := func(offset int) int { return 1 + bytes.Count(source[:offset], []byte("\n")) }
	var section string
	tree := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(tree, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it has no error to give
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := node.(type) {
		case *ast.Heading:
			section = string(n.Lines().Value(source))
			p.addAnchor(section)
		case *ast.Link:
			p.Links = append(p.Links, string(n.Destination))
		case *ast.Image:
			p.Links = append(p.Links, string(n.Destination))
		case *ast.CodeSpan:
			from, to := n.FirstChild().(*ast.Text).Segment.Start, n.LastChild().(*ast.Text).Segment.Stop
			code := strings.Join(strings.Fields(string(source[from:to])), " ")
			p.Blocks = append(p.Blocks, Block{Language: Inline, Text: code, Line: lineAt(from), Section: section})
		case *ast.FencedCodeBlock:
			b := Block{Language: string(n.Language(source)), Text: string(n.Lines().Value(source)), Section: section}
			if n.Lines().Len() > 0 {
				b.Line = lineAt(n.Lines().At(0).Start)
			}
			if lead, ok := n.PreviousSibling().(*ast.Paragraph); ok {
				b.Lead = strings.Join(strings.Fields(string(lead.Lines().Value(source))), " ")
			}
			_, b.Follows = n.PreviousSibling().(*ast.FencedCodeBlock)
			p.Blocks = append(p.Blocks, b)
		}
		return ast.WalkContinue, nil
	})
	return p
}

var punctuation = regexp.MustCompile(`[^\pL\pN _-]`)

func (p *Page) addAnchor(heading string) {
	first := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
	anchor := first
	for i := 1; p.Anchors[anchor]; i++ {
		anchor = fmt.Sprintf("%s-%d", first, i)
	}
	p.Anchors[anchor] = true
}

// BrokenLinks lists the links that lead to no file, or to no heading. Those to other sites are not tried.
func BrokenLinks(pages []Page) (broken []string) {
	anchors := map[string]map[string]bool{}
	for _, p := range pages {
		anchors[p.Path] = p.Anchors
	}
	for _, p := range pages {
		for _, link := range p.Links {
			file, anchor, hasAnchor := strings.Cut(link, "#")
			target := p.Path
			if file != "" {
				target = filepath.Join(filepath.Dir(p.Path), file)
			}
			if _, err := os.Stat(target); !strings.Contains(link, "://") && (err != nil || hasAnchor && !anchors[target][anchor]) {
				broken = append(broken, p.Name+": "+link)
			}
		}
	}
	return broken
}
