// What go/types says of a repository, for linux/amd64. Libraries are absent, and tests are included.
//
//	go run go_types.go REPO errors          prints each error: the file, a tab and the message
//	go run go_types.go REPO members         prints, as JSON, the files that use each method and field
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	moduleLine = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)
	positions  = token.NewFileSet()
	folders    = map[string]*build.Package{}
	checked    = map[string]*types.Package{}
	parsed     = map[string]*ast.File{}
	info       = &types.Info{Uses: map[*ast.Ident]types.Object{}}
	complaints []string
	standard   types.Importer
)

func importPath(folder string) string {
	text, _ := os.ReadFile(path.Join(folder, "go.mod"))
	if match := moduleLine.FindSubmatch(text); match != nil {
		return string(match[1])
	}
	if folder == "." {
		return "."
	}
	return path.Join(importPath(path.Dir(folder)), path.Base(folder))
}

func findPackages(folder string, entry fs.DirEntry, err error) error {
	if err != nil || !entry.IsDir() {
		return err
	}
	name := entry.Name()
	if folder != "." && (name == "testdata" || name == "vendor" || name[0] == '.' || name[0] == '_') {
		return fs.SkipDir
	}
	if pkg, err := build.ImportDir(folder, 0); err == nil {
		folders[importPath(folder)] = pkg
	}
	return nil
}

// standardLibrary reads compiled packages, which is far quicker than checking their source.
func standardLibrary() types.Importer {
	command := []string{"list", "-e", "-export", "-f", "{{.ImportPath}}\t{{.Export}}", "errors"}
	for _, pkg := range folders {
		for _, name := range slices.Concat(pkg.Imports, pkg.TestImports, pkg.XTestImports) {
			if first, _, _ := strings.Cut(name, "/"); !strings.Contains(first, ".") {
				command = append(command, name)
			}
		}
	}
	list := exec.Command(filepath.Join(build.Default.GOROOT, "bin", "go"), command...)
	list.Dir = build.Default.GOROOT
	output, err := list.Output()
	if err != nil {
		log.Fatal(err)
	}
	archives := map[string]string{}
	for _, line := range strings.Split(string(output), "\n") {
		name, archive, _ := strings.Cut(line, "\t")
		archives[name] = archive
	}
	open := func(name string) (io.ReadCloser, error) { return os.Open(archives[name]) }
	return importer.ForCompiler(positions, "gc", open)
}

// repository imports the repository's own packages. Those in `tested` stand in for their namesakes.
type repository struct{ tested map[string]*types.Package }

func (r repository) Import(name string) (*types.Package, error) {
	pkg, isOurs := folders[name]
	if !isOurs {
		return standard.Import(name)
	}
	if r.tested[name] != nil {
		return r.tested[name], nil
	}
	if checked[name] == nil {
		checked[name] = types.NewPackage(name, pkg.Name) // This ends a circle of imports.
		checked[name] = repository{}.check(name, pkg.Dir, pkg.GoFiles)
	}
	return checked[name], nil
}

func (r repository) check(name, folder string, files []string) *types.Package {
	var trees []*ast.File
	for _, file := range files {
		file = path.Join(folder, file)
		if parsed[file] == nil {
			parsed[file], _ = parser.ParseFile(positions, file, nil, parser.SkipObjectResolution)
		}
		trees = append(trees, parsed[file])
	}
	complain := func(err error) {
		found := err.(types.Error)
		message, _, _ := strings.Cut(found.Msg, "\n")
		complaints = append(complaints, positions.Position(found.Pos).Filename+"\t"+message)
	}
	config := types.Config{Importer: r, Error: complain}
	pkg, _ := config.Check(name, positions, trees, info)
	return pkg
}

type member struct {
	Path  string   `json:"path"`
	Name  string   `json:"name"`
	Users []string `json:"users"`
}

// declaredMembers gives the methods and fields of top-level types, by the place of their names.
func declaredMembers() map[token.Pos]*member {
	members := map[token.Pos]*member{}
	for _, pkg := range checked {
		for _, name := range pkg.Scope().Names() {
			object := pkg.Scope().Lookup(name)
			named, isNamed := object.Type().(*types.Named)
			if !isNamed || named.Obj() != object {
				continue
			}
			add := func(each types.Object) {
				if file := positions.Position(each.Pos()).Filename; parsed[file] != nil && members[each.Pos()] == nil {
					members[each.Pos()] = &member{file, name + "." + each.Name(), []string{}}
				}
			}
			for method := range named.Methods() {
				add(method)
			}
			switch inner := named.Underlying().(type) {
			case *types.Struct:
				for field := range inner.Fields() {
					add(field)
				}
			case *types.Interface:
				for method := range inner.ExplicitMethods() {
					add(method)
				}
			}
		}
	}
	return members
}

func printMembers() {
	members := declaredMembers()
	for word, object := range info.Uses {
		file := positions.Position(word.Pos()).Filename
		if each := members[object.Pos()]; each != nil && !slices.Contains(each.Users, file) {
			each.Users = append(each.Users, file)
		}
	}
	files, symbols := []string{}, []*member{}
	for file := range parsed {
		files = append(files, file)
	}
	for _, each := range members {
		symbols = append(symbols, each)
	}
	slices.SortFunc(symbols, func(a, b *member) int { return strings.Compare(a.Path+a.Name, b.Path+b.Name) })
	json.NewEncoder(os.Stdout).Encode(map[string]any{"files": files, "symbols": symbols})
}

func main() {
	build.Default.GOOS, build.Default.GOARCH = "linux", "amd64"
	if err := os.Chdir(os.Args[1]); err != nil {
		log.Fatal(err)
	}
	if err := filepath.WalkDir(".", findPackages); err != nil {
		log.Fatal(err)
	}
	standard = standardLibrary()
	for name, pkg := range folders {
		tested, _ := repository{}.Import(name)
		if len(pkg.TestGoFiles) > 0 {
			tested = repository{}.check(name, pkg.Dir, slices.Concat(pkg.GoFiles, pkg.TestGoFiles))
		}
		repository{map[string]*types.Package{name: tested}}.check(name+"_test", pkg.Dir, pkg.XTestGoFiles)
	}
	if os.Args[2] == "members" {
		printMembers()
	} else {
		fmt.Println(strings.Join(complaints, "\n"))
	}
}
