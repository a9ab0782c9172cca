#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

namespace jitlens {

class SourceNames;

struct MethodName
{
    std::string holder; // with dots
    std::string name;
    std::string descriptor;
    // Those of the run that it is from, if any. They are no part of its identity.
    std::weak_ptr<const SourceNames> sourceNames;

    auto operator<=>(const MethodName& other) const
    {
        return std::tie(holder, name, descriptor) <=> std::tie(other.holder, other.name, other.descriptor);
    }
    bool operator==(const MethodName& other) const { return (*this <=> other) == 0; }

    // java.util.HashMap::get(Ljava/lang/Object;)Ljava/lang/Object;
    std::string exact() const;
    // HashMap.get(Object), or Mod.lambda$total$0(Shape)
    std::string jvm() const;
    // get(Object)
    std::string javaMember() const;

    // For people. Where the source has no such name, these three give the source's words: "lambda at Mod.java:20".
    // HashMap.get
    std::string brief() const;
    // HashMap.get(Object)
    std::string java() const;
    // java.util.HashMap.get(Object)
    std::string qualified() const;
    // Those words; empty for an ordinary method.
    std::string inSourceWords() const;

    // "HashMap.java:556"; empty if no class file tells.
    std::string lineAt(int bci) const;
    // "HashMap.java:556, bci 2", for a text that names the method anyway
    std::string shortPlaceAt(int bci) const;
    // "HashMap.java:556 in HashMap.get, bci 2"
    std::string placeAt(int bci) const;
};

// Takes apart what MethodName::exact gives. It does not check the descriptor.
std::optional<MethodName> methodNameOfExact(const std::string& text);

// Turns the slashes between packages into dots, and keeps the one before a hidden class's address.
void dotClassName(std::string& name);
std::string_view packageOf(std::string_view className);
std::string_view withoutPackage(std::string_view className);
// "demo.Point" gives "Point", "[[Ljava.util.Map;" gives "Map[][]".
std::string javaClassName(std::string_view className);
// The same with the package: "java.util.Map[][]".
std::string qualifiedJavaName(std::string_view className);
// "J" gives "long", "[Ljava/util/Map;" gives "Map[]".
std::string javaTypeName(std::string_view descriptor);
// "(I[J)V" gives "int, long[]".
std::string javaParameters(std::string_view methodDescriptor);
bool isMethodDescriptor(std::string_view text);
// -XX:+PrintCompilation gives no descriptor, so the size tells overloads apart in its place: "(55 bytes)".
std::string sizeAsDescriptor(int bytes);
bool isSizeAsDescriptor(std::string_view text);

bool isJdkClass(std::string_view className);
// Before JDK 15, the JVM ends a generated class's name in a hash, an address or nothing, depending on who asks.
bool mayBeSameClass(std::string_view reported, std::string_view logged);
bool isLambdaClass(std::string_view className);
// Lambdas, lambda forms and other classes that the JVM made while it ran.
bool isGeneratedClass(std::string_view className);

} // namespace jitlens
