// C wrappers for Luau's shared code generation contexts. See codegen.rs.
//
// mlua links Luau but does not export its headers, so the declarations here must stay
// ABI-compatible with Luau/CodeGen.h. Cargo.toml pins Luau's version.

#include <array>
#include <memory>
#include <stddef.h>
#include <stdint.h>
#include <string>
#include <vector>

struct lua_State;

namespace Luau::CodeGen {

enum class CodeGenCompilationResult { AllocationFailed = 9 };

struct ProtoCompilationFailure {
    CodeGenCompilationResult status;
    std::string function;
    int line;
};

struct CompilationResult {
    CodeGenCompilationResult status;
    std::vector<ProtoCompilationFailure> failures;
};

struct CompilationStats {
    size_t sizes[4];
    uint32_t total, compiled, bound;
};

class SharedCodeGenContext;
struct SharedCodeGenContextDeleter {
    void operator()(const SharedCodeGenContext*) const noexcept;
};

std::unique_ptr<SharedCodeGenContext, SharedCodeGenContextDeleter> createSharedCodeGenContext(
    size_t block_size, size_t max_size, void (*)(void*, void*, size_t, void*, size_t), void*);
void destroySharedCodeGenContext(const SharedCodeGenContext*) noexcept;
void create(lua_State*, SharedCodeGenContext*);
CompilationResult compile(
    const std::array<uint8_t, 16>& id, lua_State*, int index, unsigned flags, CompilationStats*);

} // namespace Luau::CodeGen

using namespace Luau::CodeGen;

struct Generated {
    uint32_t compiled, bound;
    bool is_out_of_room;
};

// One block is for the context's entry code, and one for a module that does not fit beside that.
extern "C" SharedCodeGenContext* scurry_codegen_new(size_t block_size) noexcept {
    return createSharedCodeGenContext(block_size, 2 * block_size, nullptr, nullptr).release();
}

extern "C" void scurry_codegen_free(SharedCodeGenContext* context) noexcept {
    destroySharedCodeGenContext(context);
}

// Makes `context` the state's own, and binds the function on top of the stack to the context's one
// module. If the context has no module yet, the function is compiled.
extern "C" Generated scurry_codegen_bind(lua_State* state, SharedCodeGenContext* context) noexcept {
    CompilationStats stats{};
    create(state, context);
    auto status = compile({}, state, -1, 0, &stats).status;
    return {stats.compiled, stats.bound, status == CodeGenCompilationResult::AllocationFailed};
}
