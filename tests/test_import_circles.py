from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_in_a_circle():
    # grimp also sees the imports within functions and under TYPE_CHECKING, which is where a circle hides.
    graph = grimp.build_graph("eyedesk", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())  # a CycleError names the circle
    assert order.index("eyedesk.acuity.report") < order.index("eyedesk.acuity.evaluation")
