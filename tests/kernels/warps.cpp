/* A plugin for Oclgrind, which counts what a GPU's warps of 32 work-items would do. Into the folder SHOAL_WARPS it
 * writes each program's source, and to launches.jsonl a line for each launch.
 *
 * Oclgrind runs one item at a time. The items of a warp are taken to execute an instruction together when each does so
 * for the same time since their last barrier. */
#include <oclgrind/Context.h>
#include <oclgrind/Kernel.h>
#include <oclgrind/KernelInvocation.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Plugin.h>
#include <oclgrind/Program.h>
#include <oclgrind/WorkItem.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/CommandLine.h>
#include <unordered_set>

using namespace oclgrind;

namespace
{

enum { WARP = 32, WORD = 4, SECTOR = 32, BANKS = 32 };

/* What one warp has done at one instruction. */
struct site {
    std::array<size_t, WARP> times{};
    std::vector<std::set<size_t>> words; /* for each time */
    bool is_local = false;
};

bool is_double(const llvm::Instruction &instruction)
{
    const auto holds_double = [](const llvm::Value *value) { return value->getType()->isDoubleTy(); };
    const bool computes = llvm::isa<llvm::BinaryOperator, llvm::FCmpInst, llvm::CallInst>(instruction) ||
                          (instruction.isCast() && !llvm::isa<llvm::BitCastInst>(instruction));
    return computes &&
           (holds_double(&instruction) || std::any_of(instruction.op_begin(), instruction.op_end(), holds_double));
}

bool is_free(const llvm::Instruction &instruction)
{
    return llvm::isa<llvm::PHINode, llvm::BitCastInst, llvm::AllocaInst, llvm::DbgInfoIntrinsic>(instruction) ||
           instruction.isLifetimeStartOrEnd();
}

class warps : public Plugin
{
  public:
    using Plugin::memoryLoad;
    using Plugin::memoryStore;
    using Plugin::Plugin;

    bool isThreadSafe() const override
    {
        return false;
    }

    void instructionExecuted(const WorkItem *item, const llvm::Instruction *instruction, const TypedValue &) override
    {
        if (instruction->isTerminator()) {
            blocks[{item->getLocalID().x / WARP, instruction->getParent()}].times[item->getLocalID().x % WARP]++;
        }
    }

    void memoryLoad(const Memory *memory, const WorkItem *item, size_t address, size_t size) override
    {
        access(memory, item, address, size, read);
        check_written(memory, address, size);
    }

    void memoryStore(const Memory *memory, const WorkItem *item, size_t address, size_t size, const uint8_t *) override
    {
        access(memory, item, address, size, written);
        mark_written(memory, address, size);
    }

    void hostMemoryStore(const Memory *memory, size_t address, size_t size, const uint8_t *) override
    {
        mark_written(memory, address, size);
    }

    void memoryAllocated(const Memory *memory, size_t address, size_t size, cl_mem_flags, const uint8_t *first) override
    {
        if (memory->getAddressSpace() != AddrSpacePrivate) {
            shadow_of(memory, address).assign(size, first != nullptr);
        }
    }

    void memoryAtomicStore(const Memory *memory, const WorkItem *, AtomicOp, size_t, size_t) override
    {
        counts["atomics"] += memory->getAddressSpace() == AddrSpaceGlobal;
    }

    void workGroupBarrier(const WorkGroup *, uint32_t) override
    {
        settle();
    }

    void workGroupComplete(const WorkGroup *) override
    {
        settle();
    }

    void log(MessageType type, const char *message) override
    {
        if (type == ERROR || type == WARNING) {
            counts[strstr(message, "data race") ? "races" : "invalid"]++;
        }
    }

    void kernelEnd(const KernelInvocation *launch) override
    {
        const std::string folder = getenv("SHOAL_WARPS");
        const std::string &source = launch->getKernel()->getProgram()->getSource();
        const std::string name = std::to_string(std::hash<std::string>{}(source)) + ".cl";
        if (!std::ifstream(folder + "/" + name)) {
            std::ofstream(folder + "/" + name) << source;
        }
        counts["bytes"] = SECTOR * (read.size() + written.size());
        std::ofstream out(folder + "/launches.jsonl", std::ios::app);
        out << "{\"kernel\": \"" << launch->getKernel()->getName() << "\", \"source\": \"" << name << "\"";
        for (const auto &[key, count] : counts) {
            out << ", \"" << key << "\": " << count;
        }
        out << "}\n";
        counts.clear();
        read.clear();
        written.clear();
    }

  private:
    std::map<std::pair<size_t, const llvm::BasicBlock *>, site> blocks;
    std::map<std::pair<size_t, const llvm::Instruction *>, site> accesses;
    std::unordered_set<size_t> read, written; /* the launch's sectors */
    std::map<std::string, size_t> counts;
    std::map<std::pair<unsigned, size_t>, std::vector<bool>> shadows; /* of each buffer: which bytes have a value */

    std::vector<bool> &shadow_of(const Memory *memory, size_t address)
    {
        return shadows[{memory->getAddressSpace(), memory->extractBuffer(address)}];
    }

    void mark_written(const Memory *memory, size_t address, size_t size)
    {
        std::vector<bool> &shadow = shadow_of(memory, address);
        if (memory->extractOffset(address) + size <= shadow.size()) {
            std::fill_n(shadow.begin() + memory->extractOffset(address), size, true);
        }
    }

    /* Oclgrind's own --uninitialized stops at LLVM's `freeze`, which every kernel has. */
    void check_written(const Memory *memory, size_t address, size_t size)
    {
        const std::vector<bool> &shadow = shadow_of(memory, address);
        if (memory->extractOffset(address) + size <= shadow.size() && !shadow[memory->extractOffset(address)]) {
            counts["uninitialised"]++;
        }
    }

    void access(const Memory *memory, const WorkItem *item, size_t address, size_t size,
                std::unordered_set<size_t> &sectors)
    {
        if (memory->getAddressSpace() == AddrSpacePrivate) {
            return;
        }
        site &here = accesses[{item->getLocalID().x / WARP, item->getCurrentInstruction()}];
        const size_t time = here.times[item->getLocalID().x % WARP]++;
        here.is_local = memory->getAddressSpace() == AddrSpaceLocal;
        here.words.resize(std::max(here.words.size(), time + 1));
        for (size_t word = address / WORD; word * WORD < address + size; word++) {
            here.words[time].insert(word);
            if (!here.is_local) {
                sectors.insert(word * WORD / SECTOR);
            }
        }
    }

    void count_local(const std::set<size_t> &words)
    {
        std::array<size_t, BANKS> banks{};
        for (const size_t word : words) {
            banks[word % BANKS]++;
        }
        counts["local_accesses"]++;
        counts["local_turns"] += *std::max_element(banks.begin(), banks.end());
    }

    /* A number that all the items share, as from a table, says nothing of coalescing. */
    void count_global(const std::set<size_t> &words)
    {
        std::set<size_t> sectors;
        for (const size_t word : words) {
            sectors.insert(word * WORD / SECTOR);
        }
        if (words.size() > sizeof(double) / WORD) {
            counts["accesses"]++;
            counts["sectors"] += sectors.size();
            counts["least_sectors"] += (words.size() * WORD + SECTOR - 1) / SECTOR;
        }
    }

    void settle()
    {
        for (const auto &[key, here] : accesses) {
            for (const std::set<size_t> &words : here.words) {
                here.is_local ? count_local(words) : count_global(words);
            }
        }
        for (const auto &[key, here] : blocks) {
            const size_t times = *std::max_element(here.times.begin(), here.times.end());
            const llvm::BasicBlock &block = *key.second;
            counts["instructions"] +=
                WARP * times * (block.size() - std::count_if(block.begin(), block.end(), is_free));
            counts["doubles"] += WARP * times * std::count_if(block.begin(), block.end(), is_double);
        }
        accesses.clear();
        blocks.clear();
    }
};

warps *plugin;

} // namespace

extern "C" bool initializePlugins(Context *context)
{
    /* Oclgrind 21.10 cannot run the intrinsic that this option of LLVM's leaves behind. */
    llvm::cl::getRegisteredOptions()["use-noalias-intrinsic-during-inlining"]->addOccurrence(0, "", "false");
    context->registerPlugin(plugin = new warps(context));
    return true;
}

extern "C" void releasePlugins(Context *context)
{
    context->unregisterPlugin(plugin);
    delete plugin;
}
