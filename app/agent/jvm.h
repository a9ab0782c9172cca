#pragma once

#include <jvmti.h>

namespace jitlens::agent {

// The JVM that the agent is in. It is set before any event is turned on.
struct Jvm
{
    JavaVM* vm = nullptr;
    jvmtiEnv* jvmti = nullptr;
    int feature = 0; // 8, 17, 25

    // Of HotSpot's own library; null if it has no such symbol.
    void* symbol(const char* name) const;
    JNIEnv* jni() const;
    // By its signature, of any loader. Unlike FindClass, it neither loads nor initialises one. Null if there is none.
    jclass loadedClass(const char* signature) const;
};

inline Jvm jvm;

// What a JVMTI function allocated.
template <typename Item>
class Allocated
{
public:
    Allocated() = default;
    ~Allocated()
    {
        if (m_items)
            jvm.jvmti->Deallocate(reinterpret_cast<unsigned char*>(m_items));
    }
    Allocated(const Allocated&) = delete;
    Allocated& operator=(const Allocated&) = delete;

    Item** out() { return &m_items; }
    Item* get() const { return m_items; }
    Item& operator[](int index) const { return m_items[index]; }

private:
    Item* m_items = nullptr;
};

} // namespace jitlens::agent
