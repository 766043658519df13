#include "authoring/skeleton.hpp"

#include "authoring/schema.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::authoring {

Files skeleton(const std::string& name, const std::string& shape) {
  const fs::path source = data_directory() / "examples/skeletons" / shape;
  if (!fs::is_directory(source))
    throw UsageError("this installation has no skeleton. Install the package for instructors.");
  Files files = read_folder(source);
  std::string& root = files.at("assignment.yaml");
  root = replace_all(root, "name: skeleton\n",
                     spec::Node::map("", {spec::Node::scalar("name", name)}).to_yaml());
  files["schema.json"] = json_schema();
  return files;
}

}  // namespace warpmark::authoring
