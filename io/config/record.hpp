#pragma once

#include <variant>

#include "io/config/types.hpp"

namespace undula {

/// Reports unknown and missing keys, and calls `read` with the place in `syntax.keys` of each other.
bool read_keys(const Reading& reading, const Syntax& syntax,
               const std::function<bool(std::size_t key, const Reading& value)>& read);

/// The place in `syntax.keys` of the case that a mapping's tag names.
std::optional<std::size_t> read_tag(const Reading& reading, const Syntax& syntax);

/// Declares the keys of a struct. A key's default is what the struct's member starts as.
template <class T>
class Record {
 public:
  /// A record that stands in several places has a `noun`, and one section in the reference.
  explicit Record(std::string noun = "") {
    syntax_.kind = Syntax::Kind::record;
    syntax_.noun = std::move(noun);
  }

  /// Confines the last key, which must have no default, to some physics.
  Record& only(PhysicsSet physics) {
    syntax_.keys.back().physics = physics;
    return *this;
  }

  /// The same, and they need it.
  Record& needed_by(PhysicsSet physics) {
    syntax_.keys.back().required = true;
    return only(physics);
  }

  template <class Value, class Owner>
  Record& required(std::string name, Value Owner::*member, const Type<Value>& type, std::string help) {
    return add({std::move(name), std::move(help), std::make_shared<Syntax>(type.syntax), true, {}}, member,
               type);
  }

  template <class Value, class Owner>
  Record& optional(std::string name, Value Owner::*member, const Type<Value>& type, std::string help) {
    const T defaults{};
    return add({std::move(name), std::move(help), std::make_shared<Syntax>(type.syntax), false,
                type.write(defaults.*member)},
               member, type);
  }

  /// A key that has no default, or one that depends on other keys.
  template <class Value, class Owner>
  Record& optional(std::string name, std::optional<Value> Owner::*member, const Type<Value>& type,
                   std::string help) {
    syntax_.keys.push_back(
        {std::move(name), std::move(help), std::make_shared<Syntax>(type.syntax), false, {}});
    members_.push_back(
        {[=](const Reading& reading, T& whole) { return type.read(reading, (whole.*member).emplace()); },
         [=](const T& whole) {
           const std::optional<Value>& value = whole.*member;
           return value ? type.write(*value) : Node{};
         }});
    return *this;
  }

  /// `tag` names one more key, which the caller reads.
  Type<T> type(const std::string& tag = "") const {
    Syntax syntax = syntax_;
    syntax.tag = tag;
    return {syntax,
            [syntax, members = members_](const Reading& reading, T& whole) {
              return read_keys(reading, syntax, [&](std::size_t key, const Reading& value) {
                return members[key].read(value, whole);
              });
            },
            [syntax, members = members_](const T& whole) {
              Node node = Node::of(Node::Kind::map);
              for (std::size_t key = 0; key < members.size(); ++key) {
                Node value = members[key].write(whole);
                if (value.kind != Node::Kind::null) node.add(syntax.keys[key].name, std::move(value));
              }
              return node;
            }};
  }

 private:
  struct Member {
    std::function<bool(const Reading&, T&)> read;
    std::function<Node(const T&)> write;
  };

  template <class Value, class Owner>
  Record& add(Syntax::Key key, Value Owner::*member, const Type<Value>& type) {
    syntax_.keys.push_back(std::move(key));
    members_.push_back({[=](const Reading& reading, T& whole) { return type.read(reading, whole.*member); },
                        [=](const T& whole) { return type.write(whole.*member); }});
    return *this;
  }

  Syntax syntax_;
  std::vector<Member> members_;
};

/// Declares a std::variant of records, told apart by the value of one key.
template <class Variant>
class Tagged {
 public:
  explicit Tagged(std::string tag) {
    syntax_.kind = Syntax::Kind::tagged;
    syntax_.tag = std::move(tag);
  }

  template <class T>
  Tagged& when(std::string name, std::string help, const Record<T>& record,
               PhysicsSet physics = kAnyPhysics) {
    const Type<T> type = record.type(syntax_.tag);
    syntax_.keys.push_back(
        {std::move(name), std::move(help), std::make_shared<Syntax>(type.syntax), false, {}, physics});
    cases_.push_back({[type](const Reading& reading, Variant& value) {
                        return type.read(reading, value.template emplace<T>());
                      },
                      [type](const Variant& value) {
                        return std::holds_alternative<T>(value) ? type.write(std::get<T>(value)) : Node{};
                      }});
    return *this;
  }

  Type<Variant> type() const {
    return {syntax_,
            [syntax = syntax_, cases = cases_](const Reading& reading, Variant& value) {
              const auto which = read_tag(reading, syntax);
              return which && cases[*which].read(reading, value);
            },
            [syntax = syntax_, cases = cases_](const Variant& value) {
              Node node = Node::of(Node::Kind::map);
              for (std::size_t n = 0; n < cases.size(); ++n) {
                const Node keys = cases[n].write(value);
                if (keys.kind == Node::Kind::null) continue;
                node.add(syntax.tag, Node::scalar(syntax.keys[n].name));
                node.items.insert(node.items.end(), keys.items.begin(), keys.items.end());
              }
              return node;
            }};
  }

 private:
  struct Case {
    std::function<bool(const Reading&, Variant&)> read;
    std::function<Node(const Variant&)> write;
  };

  Syntax syntax_;
  std::vector<Case> cases_;
};

}  // namespace undula
