// Prints what go/types says each name in a module refers to. Its argument is the module's folder.
// A line holds the path and line of a use, those of the definition, and whether the definition is a function.
package main

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A loader checks the module's own packages and the standard library from source. Other imports fail.
type loader struct {
	positions *token.FileSet
	module    string
	standard  types.Importer
	loaded    map[string]*types.Package
}

func (l loader) Import(path string) (*types.Package, error) {
	if folder, isOwn := strings.CutPrefix(path+"/", l.module+"/"); isOwn {
		if l.loaded[path] == nil {
			found, _ := build.ImportDir("./"+folder, 0)
			l.loaded[path] = l.check(path, folder, found.GoFiles)
		}
		return l.loaded[path], nil
	}
	if first, _, _ := strings.Cut(path, "/"); strings.Contains(first, ".") {
		return nil, fs.ErrNotExist
	}
	return l.standard.Import(path)
}

func (l loader) check(path, folder string, names []string) *types.Package {
	var files []*ast.File
	for _, name := range names {
		if file, err := parser.ParseFile(l.positions, filepath.Join(folder, name), nil, 0); err == nil {
			files = append(files, file)
		}
	}
	info := types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: l, Error: func(error) {}}
	checked, _ := config.Check(path, l.positions, files, &info)
	for name, object := range info.Uses {
		use, definition := l.positions.Position(name.Pos()), l.positions.Position(object.Pos())
		_, isFunction := object.(*types.Func)
		fmt.Printf("%s\t%d\t%s\t%d\t%t\n", use.Filename, use.Line, definition.Filename, definition.Line, isFunction)
	}
	return checked
}

func main() {
	if err := os.Chdir(os.Args[1]); err != nil {
		panic(err)
	}
	manifest, err := os.ReadFile("go.mod")
	if err != nil {
		panic(err)
	}
	module := string(regexp.MustCompile(`(?m)^module (\S+)`).FindSubmatch(manifest)[1])
	positions := token.NewFileSet()
	l := loader{positions, module, importer.ForCompiler(positions, "source", nil), map[string]*types.Package{}}
	filepath.WalkDir(".", func(folder string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			found, _ := build.ImportDir(folder, 0)
			path := filepath.Join(module, folder)
			l.check(path, folder, append(found.GoFiles, found.TestGoFiles...))
			l.check(path+"_test", folder, found.XTestGoFiles)
		}
		return err
	})
}
