#include <chessrl/core/detail/sha256.hpp>
#include <chessrl/learn/learner.hpp>

#include <sstream>

namespace chessrl {

Learner::Learner(JobInfo info, const Model* init) : Job(std::move(info), init != nullptr ? sha256(*init) : "") {
    if (init != nullptr && !init->source.empty()) add_input(init_file_ = init->source);
}

Model Learner::model() const {
    Model model = current_model();
    model.recipe = recipe();
    return model;
}

TensorFile Learner::write_state() const {
    TensorFile state = current_model().to_file();
    save(state);
    return state;
}

std::string sha256(const Model& model) {
    std::ostringstream bytes;
    model.to_file().write_as_read(bytes);
    return sha256(bytes.view());
}

}  // namespace chessrl
