def pick(view, step):
    return view.legal[step % len(view.legal)]
