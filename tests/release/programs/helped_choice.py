def pick(view, step):
    return view.legal[view.turns * step % len(view.legal)]
